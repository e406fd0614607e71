// Times a click on a patch until the inspector is drawn with all its pictures, a what-if on five
// folds until its answer shows, and reopening the case until its heatmap is drawn, in the real
// window on a case of about 2,500 patches.

#include "tests/support/measurement.h"
#include "tests/ui/window/test_window.h"
#include "ui/review/what_if_panel.h"

#include <QApplication>

namespace stainscope {

namespace {

void waitForJobs(const test::TestWindow& ui) {
    while (!ui.jobs.jobs().empty())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    // Paints what has changed.
    QCoreApplication::processEvents();
}

void measureClicks(const test::TestWindow& ui, std::size_t patches) {
    constexpr std::size_t clicks = 21;
    std::vector<double> times;
    for (std::size_t click = 0; click < clicks; ++click) {
        const std::size_t node = (2 * click + 1) * patches / (2 * clicks);
        times.push_back(test::secondsFor([&] {
            ui.clickPatch(node);
            waitForJobs(ui);
        }));
        if (ui.document.selectedNode() != node)
            qFatal("The click missed its patch.");
    }
    std::ranges::sort(times);
    test::printMeasurement("inspector-click", times[clicks / 2], {},
                           {{"slowest_seconds", times.back()}, {"patches", patches}});
}

void measureWhatIf(const test::TestWindow& ui, std::size_t patches) {
    // The first question, which also loads the model, and leaves nearly every patch in.
    const double seconds = test::secondsFor([&] {
        ui.find<WhatIfPanel>()->leaveOutRegion({0, 1, 2, 3});
        waitForJobs(ui);
    });
    if (ui.find<QLabel>("whatIfAnswer")->text().isEmpty())
        qFatal("%s", qPrintable(ui.find<QLabel>("whatIfDetail")->text()));
    test::printMeasurement(
        "what-if", seconds, {},
        {{"patches", patches}, {"width", ui.document.modelCard()->settings.width}});
}

void measureReopening(test::TestWindow& ui, const Project& project) {
    std::vector<double> times;
    for (int visit = 0; visit < 5; ++visit) {
        ui.document.open({});
        waitForJobs(ui);
        times.push_back(test::secondsFor([&] {
            ui.document.open(project, "p1", "tiny");
            while (!ui.find<CaseViewer>()->scene().heatmap)
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            ui.find<CaseViewer>()->repaint();
        }));
    }
    std::ranges::sort(times);
    test::printMeasurement("reopen-case", times[2], {}, {{"slowest_seconds", times.back()}});
}

} // namespace

} // namespace stainscope

int main(int argc, char** argv) {
    using namespace stainscope;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const test::ScratchFolder folder;
    // The paper's width.
    const Project project =
        test::makePhantomProject(folder.path(), {.positive = true, .sideMicrons = 2000, .mpp = 0.5},
                                 1, 0.25, {.width = 512}, 5);

    test::TestWindow ui;
    ui.window.resize(1920, 1080);
    if (ui.open(folder.path()))
        ui.window.runner().run("p1");
    if (!ui.settle() || !ui.document.analysis())
        qFatal("%s", qPrintable(ui.window.runner().failure("p1")));
    const std::size_t patches = ui.document.analysis()->patches.nodeCount();
    measureClicks(ui, patches);
    measureWhatIf(ui, patches);
    measureReopening(ui, project);
}
