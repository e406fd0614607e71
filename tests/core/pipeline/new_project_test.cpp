#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/new_project.h"
#include "tests/support/checks.h"

#include <ranges>

namespace stainscope {

class NewProjectTest : public QObject {
    Q_OBJECT

    static ProjectPlan plan(std::initializer_list<const char*> files, std::string_view labels = {},
                            const std::string& column = {}) {
        const test::ScratchFolder scratch;
        for (const char* file : files)
            writeFile(scratch / "slides" / file, "");
        ProjectRequest request{
            .folder = scratch / "project", .slides = {scratch / "slides"}, .labelColumn = column};
        if (!labels.empty())
            writeFile(request.labels = scratch / "labels.csv", labels);
        return planProject(request);
    }

    static std::string summary(const ProjectPlan& planned) {
        std::vector<std::string> cases;
        for (const Case& entry : planned.project.cases)
            cases.push_back(
                std::format("{}[{}] {}", entry.id, entry.label,
                            joined(entry.slides | std::views::transform(&SlideEntry::stain), " ")));
        return joined(cases, "; ");
    }

private Q_SLOTS:
    void groupsSlidesWithTheReferenceFirst() {
        const ProjectPlan planned = plan({"p10_CD20.svs", "p10_cd3.svs", "p10_HE.svs", "p2/HE.svs",
                                          "p2/cd-20.svs", "notes.txt", "._p3_HE.svs"});
        QCOMPARE(summary(planned), "p2[] H&E CD20; p10[] H&E CD3 CD20");
        QVERIFY(planned.notes.at(0).contains("notes.txt"));
    }

    void aFolderOfPartsIsOneSlide() {
        QCOMPARE(summary(plan({"a_HE.mrxs", "a_HE/Thumb.jpg", "a_CD3/1.dcm", "a_CD3/2.dcm"})),
                 "a[] H&E CD3");
    }

    void matchesLabelsAsText() {
        const ProjectPlan planned =
            plan({"007.svs", "8.svs", "9.svs", "b.svs", "c.svs"},
                 "fold;Patient;p16\n8;007;Positive\n9;8;positive\n8;B;positive\n1;c;NA\n1;7;x\n");
        QCOMPARE(summary(planned),
                 "007[positive] H&E; 8[positive] H&E; 9[] H&E; b[positive] H&E; c[] H&E");
        QCOMPARE(planned.project.findCase("8").columns.at("fold"), "9");
        QCOMPARE(joined(planned.notes, " "),
                 "Rows that match no case (1): 7. Cases without a label (2): 9, c.");
    }

    void refusesToGuess() {
        VERIFY_ERROR(plan({"a.svs"}, "patient,label\na,x\na,y\n"), R"(both "x" and "y")");
        VERIFY_ERROR(plan({"a.svs"}, "patient,age,grade\na,1,2\n"), "Say which column");
        VERIFY_ERROR(plan({"a.svs"}, "patient,age\na,1\n", "grade"), "no column \"grade\"");
        VERIFY_ERROR(plan({"a.svs"}, "patient,label\nz,1\n"), "case IDs");
        VERIFY_ERROR(plan({"1.svs", "2.svs"}, "No,slide,label\n1,2,x\n2,1,y\n"), "both \"No\" and");
        VERIFY_ERROR(plan({"a.svs", "b.svs"}, "a,x\nb,y\n"), "needs a header row");
        VERIFY_ERROR(plan({"readme.txt"}), "holds no slides");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::NewProjectTest)
#include "new_project_test.moc"
