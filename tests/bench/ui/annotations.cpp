// Imports a crowd of cell outlines onto one of four aligned stains in the real window at
// 1920 × 1080, pans and zooms over them, and edits one.
// Usage: annotations [COUNT]

#include "core/cohort/annotations/interchange.h"
#include "tests/support/measurement.h"
#include "tests/ui/annotations/annotating_window.h"
#include "ui/annotations/annotation_files.h"

#include <QApplication>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace stainscope {
namespace {

/// Of 24 vertices and 10 µm across, all over the slide.
std::vector<Annotation> cellsOn(const CaseSlide& slide, int count) {
    constexpr int vertexCount = 24;
    const SlideRect area = slide.slide->info().bounds;
    std::mt19937 random(1);
    std::uniform_real_distribution share(0., 1.);
    std::vector<Annotation> cells;
    for (int index = 0; index < count; ++index) {
        const SlidePoint centre{share(random) * area.width, share(random) * area.height};
        Roi::Vertices ring;
        for (int step = 0; step < vertexCount; ++step) {
            const double angle = 2 * std::numbers::pi * step / vertexCount;
            ring.push_back(centre + SlidePoint{std::cos(angle), std::sin(angle)} *
                                        ((4.5 + share(random)) / *slide.mpp));
        }
        cells.push_back({.roi = Roi::of(Roi::Kind::Polygon, ring),
                         .classification = classNamed(index % 3 == 0 ? "Positive" : "Negative")});
    }
    return cells;
}

/// From the whole slide to 40×, circling all the while.
void replay(const std::string& name, CaseViewer& viewer) {
    constexpr int frameCount = 120;
    viewer.findChild<QAction*>("zoomToFit")->trigger();
    const Camera whole = viewer.scene().panes.front().camera;
    std::vector<double> frames;
    for (int frame = 0; frame < frameCount; ++frame) {
        Camera camera = whole;
        camera.micronsPerPoint *= std::pow(0.25 / whole.micronsPerPoint, 1. * frame / frameCount);
        camera.centre = camera.centre + CasePoint{std::cos(frame / 6.), std::sin(frame / 6.)} *
                                            (90 * camera.micronsPerPoint);
        frames.push_back(test::secondsFor([&] {
            viewer.setCamera(0, camera);
            viewer.repaint();
        }));
        QTest::qWait(8);
    }
    std::ranges::sort(frames);
    test::printMeasurement(name, frames[frameCount * 95 / 100], {},
                           {{"statistic", "95th percentile of a frame"},
                            {"median_seconds", frames[frameCount / 2]},
                            {"longest_seconds", frames.back()}});
}

void run(int count) {
    const test::ScratchFolder folder;
    Project project{.folder = folder / "project", .settings = {.encoder = "builtin"}};
    project.cases = {{.id = "crowd"}};
    for (const auto& section :
         phantom::writeCase({.sideMicrons = 4000, .mpp = 2}, folder.path(), "crowd").sections)
        project.cases[0].slides.push_back({.stain = section.stain, .path = section.path});
    saveNewProject(project);
    test::AnnotatingWindow rig(project);
    rig.window.resize(1920, 1080);
    QTest::qWait(100);
    replay("pan-without-annotations", rig.viewer);

    const auto file = folder / "cells.geojson";
    writeFile(file, toGeoJson(cellsOn(rig.document.slides().slides.front(), count)));
    const double importing = test::secondsFor([&] {
        rig.find<AnnotationFiles>()->importOnto(0, {file});
        if (!rig.settle() || std::ssize(rig.set.all()) != count)
            qFatal("The import failed.");
    });
    test::printMeasurement("import-annotations", importing, {},
                           {{"shapes", count}, {"bytes", std::filesystem::file_size(file)}});
    replay("pan-over-annotations", rig.viewer);

    Annotation moved = rig.set.all().front();
    moved.roi = moved.roi.shifted({1, 1});
    test::printMeasurement("edit-among-annotations", test::secondsFor([&] {
                               rig.set.apply({.put = {moved}}, "Move");
                               rig.viewer.repaint();
                           }));
}

} // namespace
} // namespace stainscope

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_NO_GUI_THREADPOOL", "1"); // As the window's main() does.
    const QApplication application(argc, argv);
    stainscope::run(argc > 1 ? std::stoi(argv[1]) : 50'000);
}
