// Times the PDF report of an analysed case like the demo's large ones (four stains, 3 mm at
// 0.5 µm/px), with a reading and annotations, from opening the project to the written file.

#include "core/io/files.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"
#include "tests/support/people_work.h"
#include "tests/support/trained_project.h"
#include "viz/report/report.h"

#include <QApplication>

int main(int argc, char** argv) {
    using namespace stainscope;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const test::ScratchFolder scratch;
    const Project project =
        updateProject(test::trainedProject(scratch.path()).folder, [&](Project& grown) {
            Case& large = grown.cases.emplace_back("large");
            const phantom::CaseSpec spec{
                .seed = 1, .positive = true, .sideMicrons = 3000, .mpp = 0.5};
            for (const auto& section :
                 phantom::writeCase(spec, scratch / "slides", large.id).sections)
                large.slides.push_back({.stain = section.stain, .path = section.path});
        });
    test::read(project, "large", "Reader", "foci", "Dense periductal infiltrate.");
    test::annotate(project, "large", "Tumor", {2000, 2000, 900, 900}, "Largest focus");
    const std::size_t patches = Analyser(project, "m", {}).analyse("large").patches.nodeCount();

    std::size_t pages = 0;
    const double seconds = test::secondsFor([&] {
        const Report report =
            layOutReport(gatherCaseReport(loadProject(project.folder), "large", {.modelName = "m"}),
                         QPageSize::A4);
        writeFile(scratch / "report.pdf", reportPdf(report));
        pages = report.pages.size();
    });
    test::printMeasurement("case-report", seconds, {},
                           {{"patches", patches},
                            {"pages", pages},
                            {"bytes", std::filesystem::file_size(scratch / "report.pdf")}});
}
