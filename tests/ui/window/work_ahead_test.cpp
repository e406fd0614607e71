#include "tests/support/checks.h"
#include "tests/ui/window/test_window.h"
#include "ui/window/work_ahead.h"

#include <latch>

namespace stainscope {

class WorkAheadTest : public QObject {
    Q_OBJECT

    static void makeProject(const test::ScratchFolder& folder) {
        test::makePhantomProject(folder.path(),
                                 {.stains = {"H&E", "CD20"}, .sideMicrons = 900, .mpp = 2}, 4, 1,
                                 {.width = 16}, 1);
    }

private Q_SLOTS:
    void analysesTheNextTwoCasesAndNoMore() {
        const test::ScratchFolder folder;
        makeProject(folder);
        test::TestWindow ui;
        new WorkAhead(ui.window, {});
        QVERIFY(ui.open(folder.path()));
        QVERIFY(ui.waitFor([&] { return ui.document.verdicts().contains("p3"); }));
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.verdicts() | std::views::keys | std::ranges::to<std::vector>(),
                 (std::vector<std::string>{"p2", "p3"}));
    }

    void onlyAlignsWithoutAModel() {
        const test::ScratchFolder folder;
        makeProject(folder);
        remove_all(folder / "models");
        test::TestWindow ui;
        new WorkAhead(ui.window, {});
        QVERIFY(ui.open(folder.path()));
        QVERIFY(ui.waitFor([&] { return openCase(ui.document.project(), "p3").isPrepared(); }));
    }

    void givesWayUnlessTheUserAsksForTheSameCase() {
        const test::ScratchFolder folder;
        makeProject(folder);
        test::TestWindow ui;
        QVERIFY(ui.open(folder.path()));
        const auto gate = std::make_shared<std::latch>(1);
        ui.jobs.start(
            Lane::Inference, {}, &ui.window, [gate](const Progress&) { gate->wait(); }, [] {});
        AnalysisRunner& runner = ui.window.runner();
        runner.runAhead("p2");
        runner.run("p2");
        runner.runAhead("p3");
        runner.run("p1");
        gate->count_down();
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.verdicts() | std::views::keys | std::ranges::to<std::vector>(),
                 (std::vector<std::string>{"p1", "p2"}));
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::WorkAheadTest)
#include "work_ahead_test.moc"
