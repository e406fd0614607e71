// A frame of 1920 × 1080 with half a million nuclei loaded, in each of their views, while panning
// and zooming from all of them to a few. The tissue is drawn too, from tiles that are in memory.
// Usage: nuclei_pan [FOLDER FOR PICTURES]

#include "tests/support/drawn_slide.h"
#include "tests/support/measurement.h"
#include "tests/viz/nuclei/scattered_nuclei.h"
#include "viz/nuclei/detection_overlay.h"
#include "viz/nuclei/neighbour_overlay.h"
#include "viz/view/scene_painter.h"

#include <QGuiApplication>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

constexpr int across = 708;
constexpr double extent = across * test::ScatteredNuclei::pitch;

void replay(const std::string& name, Scene scene, const QString& folder) {
    constexpr int frameCount = 120;
    const auto cache = std::make_shared<TileCache>(256 << 20);
    const auto source = std::make_shared<TileSource>(scene.slides.slides[0].slide, cache);
    double loading = 0;
    const SceneLook look{.tiles =
                             [&](std::size_t, const PixelMesh& mesh) {
                                 VisibleTiles tiles(source, mesh);
                                 loading = test::secondsFor([&] { tiles.loadMissing({}); });
                                 return tiles;
                             },
                         .notes = [](const Pane&) { return PaneNotes(); }};
    QImage screen(1920, 1080, QImage::Format_RGB32);
    std::vector<double> frames;
    for (int frame = 0; frame <= frameCount; ++frame) {
        // Turned, as real sections are, which is the slower case.
        scene.panes[0].camera = {CasePoint{extent / 2, extent / 2} +
                                     CasePoint{std::cos(frame / 10.), std::sin(frame / 10.)} * 300,
                                 16 * std::pow(64, -1. * frame / frameCount), 20};
        frames.push_back(test::secondsFor([&] {
            QPainter painter(&screen);
            paintPanes(painter, scene, look);
        }));
        frames.back() -= loading;
        if (!folder.isEmpty() && frame % 30 == 0)
            screen.save(QString("%1/%2-%3.png").arg(folder, name.c_str()).arg(frame / 30));
    }
    const double first = frames.front();
    frames.erase(frames.begin());
    std::ranges::sort(frames);
    test::printMeasurement(name, frames[frameCount * 95 / 100], {},
                           {{"statistic", "95th percentile of a frame"},
                            {"nuclei", across * across},
                            {"median_seconds", frames[frameCount / 2]},
                            {"first_frame_seconds", first}});
}

void run(const QString& folder) {
    const test::ScatteredNuclei scattered(across);
    const Analysis& analysis = scattered.analysis;
    const auto slide = std::make_shared<test::DrawnSlide>(
        QSizeF(extent, extent).toSize(), std::vector{1., 2., 4., 8., 16.}, [](QPainter& painter) {
            painter.fillRect(QRectF(0, 0, extent, extent), QColor(225, 160, 195));
        });
    const Scene bare{.slides = {.slides = {test::caseSlide("H&E", slide, 1, Alignment(1))}},
                     .panes = {{}},
                     .paneSize = {1920, 1080 - captionHeight}};
    replay("nuclei-pan-tissue-alone", bare, {});

    Scene scene = bare;
    scene.heatmap =
        makeHeatmap(analysis.explanation, analysis.patches, {HeatmapChoice::Kind::Dimmed});
    replay("nuclei-pan-dimmed", scene, folder);
    scene.heatmap = makeHeatmap(analysis.explanation, analysis.patches);
    replay("nuclei-pan-attention", scene, folder);
    scene.overlays = {std::make_shared<NeighbourOverlay>(analysis)};
    replay("nuclei-pan-attention-and-graph", scene, folder);

    const auto dots = std::make_shared<DetectionOverlay>();
    dots->add(0, scattered.nuclei, 0.55);
    scene = bare;
    scene.overlays = {dots};
    replay("nuclei-pan-detections", scene, folder);
}

} // namespace
} // namespace stainscope

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_NO_GUI_THREADPOOL", "1"); // As the window's main() does.
    const QGuiApplication application(argc, argv);
    stainscope::run(argc > 1 ? argv[1] : "");
}
