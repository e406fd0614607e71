#include "core/base/error.h"
#include "core/io/files.h"
#include "tests/support/checks.h"
#include "ui/project/slide_source.h"

#include <QImage>

namespace stainscope {

class SlideSourceTest : public QObject {
    Q_OBJECT

    struct Desk {
        test::ScratchFolder slides;
        test::ScratchFolder projects;

        void add(const std::string& name) const {
            QImage picture(8, 8, QImage::Format_RGB32);
            picture.fill(Qt::magenta);
            picture.save(toQString(slides / name));
        }
        [[nodiscard]] OpenedProject open() const {
            return openSource({.slides = {slides.path()}}, projects.path());
        }
    };

    static void labelAll(const Project& project) {
        updateProject(project.folder, [](Project& stored) {
            for (Case& each : stored.cases)
                each.label = "positive";
        });
    }

private Q_SLOTS:
    void writesNothingBesideTheSlides() {
        const Desk desk;
        desk.add("p1_HE.png");
        const OpenedProject opened = desk.open();
        QVERIFY(opened.isNew);
        QVERIFY(isProject(opened.project.folder));
        QCOMPARE(std::ranges::distance(std::filesystem::directory_iterator(desk.slides.path())), 1);
    }

    void openingAgainFindsNewSlidesAndLosesNoLabel() {
        const Desk desk;
        desk.add("p1_HE.png");
        desk.add("p2_HE.png");
        labelAll(desk.open().project);
        desk.add("p1_CD3.png");
        desk.add("p3_HE.png");
        std::filesystem::remove(desk.slides / "p2_HE.png");

        const OpenedProject again = desk.open();
        QVERIFY(!again.isNew);
        QCOMPARE(again.project.cases.size(), 3U);
        QCOMPARE(again.project.findCase("p1").slides.size(), 2U);
        QCOMPARE(again.project.findCase("p1").label, "positive");
        QCOMPARE(again.project.findCase("p2").label, "positive");
    }

    void aPatternRegroupsTheSlidesWithoutLeavingTheOldCases() {
        const Desk desk;
        desk.add("HE-p1.png");
        desk.add("CD3-p1.png");
        labelAll(desk.open().project);
        Project project = desk.open().project;
        SlideSource source = loadSlideSource(project).value();
        source.pattern = "{stain}-{patient}";
        searchAgain(project, source);
        QCOMPARE(project.cases.size(), 1U);
        QCOMPARE(project.findCase("p1").slides.size(), 2U);
    }

    void aCopyKeepsItsFilesAndFindsItsSlides() {
        const Desk desk;
        desk.add("p1_HE.png");
        const Project project = desk.open().project;
        writeFile(project.folder / "edits" / "a.json", "{}");
        const auto folder = desk.projects / "elsewhere";
        writeFile(project.folder / "edits" / "b.json", "{}");
        const Progress breaksOff(
            [](double fraction, std::string_view) {
                if (fraction > 0)
                    throw Error("The disk is full.");
            },
            {});
        VERIFY_ERROR(copyProject(project, folder, breaksOff), "disk is full");
        copyProject(project, folder, {});

        const Project copy = openSource({.slides = {folder / "project.json"}}, {}).project;
        QVERIFY(std::filesystem::exists(copy.cases.at(0).slides.at(0).path));
        QCOMPARE(readFile(folder / "edits" / "a.json"), "{}");
        VERIFY_ERROR(copyProject(project, folder, {}), "not empty");
    }

    void namesWhatIsMissing() {
        const Desk desk;
        VERIFY_ERROR(openSource({.slides = {desk.slides / "gone.svs"}}, desk.projects.path()),
                     "gone.svs");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::SlideSourceTest)
#include "slide_source_test.moc"
