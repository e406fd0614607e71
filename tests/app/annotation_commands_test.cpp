#include "core/cohort/annotations/interchange.h"
#include "core/pipeline/analysis.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/trained_project.h"

namespace stainscope {

namespace fs = std::filesystem;

class AnnotationCommandsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder scratch_;
    Project project_ = test::trainedProject(scratch_.path());
    fs::path file_ = scratch_ / "theirs.geojson";
    Annotation box_{.roi = Roi::inBox(Roi::Kind::Rectangle, {150, 150, 100, 50}),
                    .classification = classNamed("Tumor"),
                    .name = "Like MRN-4711",
                    .note = "From MRN-4711_renamed.tiff"};

    [[nodiscard]] test::CommandResult importBox(std::vector<fs::path> more = {}) const {
        writeFile(file_, toGeoJson({&box_, 1}));
        more.insert_range(more.begin(),
                          std::vector<fs::path>{"import-annotations", project_.folder, file_,
                                                "--case", "MRN-4711", "--stain", "he", "--json"});
        return test::runCli(more);
    }

private Q_SLOTS:
    void annotationsStayWithARenamedSlide() {
        writeFile(file_, toGeoJson({&box_, 1}));
        QVERIFY(test::runCli({"import-annotations", project_.folder, file_, "--case", "p0"})
                    .messages.contains("--stain"));
        RUN_CLI(imported, "import-annotations", project_.folder, file_, "--case", "p0", "--stain",
                "H&E");
        project_ = updateProject(project_.folder, [&](Project& project) {
            project.cases[0].id = "MRN-4711";
            fs::path& path = project.cases[0].slides[0].path;
            fs::rename(path, scratch_ / "MRN-4711_renamed.tiff");
            path = scratch_ / "MRN-4711_renamed.tiff";
        });
        RUN_CLI(listed, "annotations", project_.folder, "--json");
        QCOMPARE(listed.json().size(), 1U);
        QCOMPARE(listed.json()[0]["case"], "MRN-4711");
        VERIFY_NEAR(listed.json()[0]["area_mm2"].get<double>(), 0.02, 1e-9);
    }

    void exportsNameNobodyAndFollowTheAlignment() {
        RUN_CLI(result, "export-annotations", project_.folder, "--out", scratch_ / "out",
                "--carry-over", "--json");
        QCOMPARE(result.json().size(), 2U);
        for (const fs::path& file : fs::directory_iterator(scratch_ / "out"))
            QVERIFY(!(file.filename().string() + readFile(file)).contains("4711"));
        const CaseSlides slides = openCase(project_, "MRN-4711");
        const SlidePoint middle = slides.slides[1].alignment.toSlide(
            slides.slides[0].alignment.toCase(box_.roi.bounds().centre()));
        const Roi carried =
            readAnnotationFile(result.json()[1]["file"].get<std::string>()).at(0).roi;
        VERIFY_NEAR(distance(carried.bounds().centre(), middle), 0, 3);

        RUN_CLI(real, "export-annotations", project_.folder, "--out", scratch_ / "real",
                "--real-ids");
        QCOMPARE(readAnnotationFile(scratch_ / "real/MRN-4711_H&E_annotations.geojson"),
                 std::vector{box_});
    }

    void importingAgainOverwritesNothingUnasked() {
        box_.roi = box_.roi.shifted({0.004, 0});
        QCOMPARE(importBox().json()["known"], 1);
        box_.roi = box_.roi.shifted({5, 0});
        QCOMPARE(importBox({"--replace"}).json()["replaced"], 1);
        box_.name = "Changed";
        QCOMPARE(importBox().json()["added"], 1);
        QCOMPARE(importBox().json()["known"], 1);
        box_.roi = box_.roi.shifted({90'000, 0});
        QVERIFY(importBox().messages.contains("drawn on another slide"));
    }

    void aHeatmapBecomesOneTileAPatch() {
        RUN_CLI(result, "export-heatmap", project_.folder, "--model", "m", "--case", "p1",
                "--stain", "CD20", "--contribution", "--out", scratch_ / "maps", "--json");
        const auto tiles = readAnnotationFile(result.json().at(0)["file"].get<std::string>());
        const Analysis analysis = Analyser(project_, "m", {}).analyse("p1");
        const PatchGrid& grid = analysis.patches.grids[1];
        QCOMPARE(tiles.size(), grid.corners.size());
        QCOMPARE(tiles.back().role, Annotation::Role::Tile);
        VERIFY_NEAR(
            distance(tiles.back().roi.bounds().centre(), grid.patch(tiles.size() - 1).centre()), 0,
            1e-9);
        QCOMPARE(tiles.back().measurements.begin()->second,
                 analysis.explanation.contribution.back());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::AnnotationCommandsTest)
#include "annotation_commands_test.moc"
