// What the graph overlay adds to a frame of 1920 × 1080 with four panes and a million edges loaded.

#include "tests/support/measurement.h"
#include "tests/viz/graph/lattice_case.h"
#include "viz/graph/graph_overlay.h"
#include "viz/view/scene.h"

#include <QGuiApplication>

using namespace stainscope;

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QGuiApplication application(argc, argv);
    constexpr int across = 80;
    const test::LatticeCase lattice(4, across);
    std::shared_ptr<ShownGraph> graph;
    const double indexing = test::secondsFor(
        [&] { graph = std::make_shared<ShownGraph>(showGraph(lattice.analysis, {})); });
    test::printMeasurement("graph-filter", indexing, {}, {{"edges", graph->others.size()}});

    const GraphOverlay overlay(graph);
    Scene scene = wholeCaseScene(lattice.slides, {}, {}, 2);
    scene.paneSize = {958, 514};
    QImage screen(1920, 1080, QImage::Format_RGB32);
    std::vector<double> frames;
    constexpr int frameCount = 240;
    for (int frame = 0; frame < frameCount; ++frame) {
        // In a circle, zooming from the whole section to a few patches.
        const double middle = across * test::LatticeCase::patch / 2.0;
        const CasePoint centre = CasePoint{middle, middle} +
                                 CasePoint{std::cos(frame / 20.0), std::sin(frame / 20.0)} * 800;
        for (Pane& pane : scene.panes)
            pane.camera = {centre, 20 * std::pow(40, -1.0 * frame / frameCount)};
        const std::vector<PaneGeometry> panes = scene.geometries();
        screen.fill(Qt::white);
        frames.push_back(test::secondsFor([&] {
            QPainter painter(&screen);
            for (const PaneGeometry& pane : panes) {
                painter.setClipRect(pane.frame);
                overlay.paintPane(painter, pane);
            }
            painter.setClipping(false);
            overlay.paintAcross(painter, panes);
        }));
    }
    std::ranges::sort(frames);
    test::printMeasurement("graph-frame-p95", frames[frameCount * 95 / 100], {},
                           {{"median", frames[frameCount / 2]}});
}
