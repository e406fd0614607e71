// Replays a pan and zoom through the real window at 1920 × 1080, on four slides of 100,000 px a
// side with a heatmap on: first alone, then while the case is being embedded.
// Usage: pan_and_zoom [ENCODER]

#include "core/phantom/phantom.h"
#include "core/pipeline/embedder.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"
#include "ui/viewer/case_viewer.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QTest>
#include <QTimer>
#include <QWheelEvent>
#include <QWindow>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <numbers>
#include <random>

namespace stainscope {
namespace {

constexpr int framesALap = 600;

/// A line of /proc/self/status, in MB. Zero where there is none.
double megabytes(std::string_view field) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with(field))
            return std::round(std::stod(line.substr(field.size() + 1)) / 1024);
    return 0;
}

Project hugeProject(const std::filesystem::path& folder, const std::string& encoder) {
    Project project{.folder = folder / "project", .settings = {.encoder = encoder}};
    project.cases = {{.id = "small"}, {.id = "huge"}};
    for (const auto& section : phantom::writeCase({.sideMicrons = 400}, folder, "small").sections) {
        project.cases[0].slides.push_back({.stain = section.stain, .path = section.path});
        const auto path = folder / std::format("huge_{}.tif", section.stain);
        phantom::writeHugeSlide(path, section.stain, 100'000, 0.5);
        project.cases[1].slides.push_back({.stain = section.stain, .path = path});
    }
    saveNewProject(project);
    return project;
}

/// Scores at random, with a third of the patches dropped: what they are does not affect drawing.
std::size_t showHeatmap(CaseViewer& viewer, const CaseSlides& slides) {
    const auto patches = std::make_shared<CasePatches>();
    for (const CaseSlide& slide : slides.slides)
        patches->grids.push_back(layPatches(*slide.tissue, patchPixels, 0.3));
    Explanation explanation;
    std::mt19937 random(1);
    for (std::size_t node = 0; node < patches->nodeCount(); ++node)
        explanation.attention.push_back(random() % 3 == 0 ? std::numeric_limits<float>::quiet_NaN()
                                                          : static_cast<float>(random() % 1000));
    viewer.setPatches(patches);
    viewer.setHeatmap(makeHeatmap(explanation, *patches));
    return patches->nodeCount();
}

/// Records the longest time for which the UI thread did not come back to its events.
class StallWatch {
public:
    StallWatch() {
        timer_.setTimerType(Qt::PreciseTimer);
        timer_.callOnTimeout([this] {
            longest_ = std::max(longest_, static_cast<double>(clock_.nsecsElapsed()) / 1e9);
            clock_.start();
        });
        clock_.start();
        timer_.start(2);
    }
    [[nodiscard]] double longestSeconds() const { return longest_; }

private:
    QTimer timer_;
    QElapsedTimer clock_;
    double longest_ = 0;
};

/// Drags at 900 px a second all the while, and zooms from the whole slide to 40× and back.
void moveView(CaseViewer& viewer, int frame) {
    const QPoint from = viewer.paneGeometries().front().frame.center().toPoint();
    const int third = frame % framesALap * 3 / framesALap;
    // Tight circles while zooming, since a wide one at low power would end up on blank glass.
    const double heading = 2 * std::numbers::pi * frame / (third == 1 ? 170 : 16);
    const QPoint to = from + (15 * QPointF(std::cos(heading), std::sin(heading))).toPoint();
    QTest::mousePress(&viewer, Qt::LeftButton, {}, from);
    QTest::mouseMove(&viewer, to);
    QTest::mouseRelease(&viewer, Qt::LeftButton, {}, to);

    const QPoint angle(0, 16 * (1 - third));
    QWheelEvent wheel(from, viewer.mapToGlobal(from), {}, angle, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&viewer, &wheel);
}

/// A frame lasts from the input until the window has been painted and flushed.
void replay(const std::string& name, MainWindow& window, CaseViewer& viewer, int laps) {
    std::vector<double> frames;
    std::vector<double> memory;
    int sharpFrames = 0;
    const StallWatch stalls;
    QEventLoop loop;
    QTimer ticks;
    ticks.setTimerType(Qt::PreciseTimer);
    ticks.callOnTimeout([&] {
        frames.push_back(test::secondsFor([&] {
            moveView(viewer, static_cast<int>(frames.size()));
            QApplication::sendPostedEvents(&window, QEvent::UpdateRequest);
        }));
        sharpFrames += viewer.isLoading() ? 0 : 1;
        if (frames.size() % framesALap == 0)
            memory.push_back(megabytes("VmRSS"));
        if (std::ssize(frames) == laps * framesALap)
            loop.quit();
    });
    ticks.start(17);
    loop.exec();

    std::ranges::sort(frames);
    test::printMeasurement(
        name, frames[frames.size() * 95 / 100], {},
        {{"statistic", "95th percentile of a frame"},
         {"heatmap_shown", viewer.scene().heatmap != nullptr},
         {"viewer_pixels", {viewer.width(), viewer.height()}},
         {"median_seconds", frames[frames.size() / 2]},
         {"longest_stall_seconds", stalls.longestSeconds()},
         {"share_of_frames_with_every_tile", 1. * sharpFrames / std::ssize(frames)},
         {"megabytes_after_each_lap", memory},
         {"peak_megabytes", megabytes("VmHWM")}});
}

void waitFor(const std::function<bool()>& isDone) {
    QEventLoop loop;
    QTimer poll;
    poll.callOnTimeout([&] {
        if (isDone())
            loop.quit();
    });
    poll.start(2);
    loop.exec();
}

void run(const std::string& encoder) {
    const test::ScratchFolder folder;
    const Project project = hugeProject(folder.path(), encoder);
    Preferences preferences(folder / "preferences");
    JobQueue jobs;
    Document document(jobs);
    MainWindow window(document, preferences);
    window.show();
    CaseViewer& viewer = *window.findChild<CaseViewer*>();
    document.open(project, "small");
    waitFor([&] { return window.isSettled(); });
    // Only now, since the window first fits itself to the screen, and the offscreen one is small.
    window.resize(1920, 1080);
    QTest::qWait(100);

    {
        const StallWatch stalls;
        const double seconds = test::secondsFor([&] {
            document.showCase("huge");
            waitFor([&] { return viewer.scene().slides.id == "huge" && !viewer.isLoading(); });
        });
        waitFor([&] { return document.slides().isPrepared() && window.isSettled(); });
        test::printMeasurement("show-case", seconds, {},
                               {{"longest_stall_seconds", stalls.longestSeconds()},
                                {"heatmap_patches", showHeatmap(viewer, document.slides())}});
    }
    // Turned tiles are the slower ones, and real sections are always turned.
    for (int step = 0; step < 2; ++step)
        viewer.findChild<QAction*>("turnRight")->trigger();
    replay("pan-and-zoom", window, viewer, 2);

    bool hasEnded = false;
    jobs.start(
        Lane::Inference, "Embedding", &window,
        [project](const Progress& progress) { Embedder(project, {}).embed("huge", progress); },
        [&] { hasEnded = true; },
        [](const QString& message) { qFatal("%s", qPrintable(message)); });
    QTest::qWait(2000);
    replay("pan-and-zoom-while-embedding", window, viewer, 2);
    if (hasEnded)
        qFatal("The embedding ended before the replay did.");
}

} // namespace
} // namespace stainscope

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_NO_GUI_THREADPOOL", "1"); // As the window's main() does.
    const QApplication application(argc, argv);
    stainscope::run(argc > 1 ? argv[1] : "builtin");
}
