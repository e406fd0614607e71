#include "tests/support/checks.h"
#include "ui/jobs/job_queue.h"

#include <QSignalSpy>

#include <memory>
#include <thread>

namespace stainscope {

class JobQueueTest : public QObject {
    Q_OBJECT

    static void runUntilCancelled(const Progress& progress) {
        for (;;) {
            progress.report(0.5, "Waiting");
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

private Q_SLOTS:
    void worksOffTheUiThreadAndDeliversOnIt() {
        JobQueue jobs;
        QThread* worker = nullptr;
        QThread* deliverer = nullptr;
        jobs.start(
            Lane::Read, {}, this, [](const Progress&) { return QThread::currentThread(); },
            [&](QThread* result) {
                worker = result;
                deliverer = QThread::currentThread();
            });
        QTRY_COMPARE(deliverer, thread());
        QVERIFY(worker != thread());
        QVERIFY(jobs.jobs().empty());
    }

    void tellsOfAnError() {
        JobQueue jobs;
        const QSignalSpy failures(&jobs, &JobQueue::failed);
        jobs.start(
            Lane::Quick, "Title", this, [](const Progress&) { throw Error("No tissue."); },
            [] { QFAIL("It failed, so there is no result."); });
        QTRY_COMPARE(failures.size(), 1);
        QCOMPARE(failures[0][1].toString(), "No tissue.");
    }

    void deliversNothingOnceCancelledOrToAReceiverThatIsGone() {
        JobQueue jobs;
        int delivered = 0;
        const auto nothing = [](const Progress&) {};
        auto receiver = std::make_unique<QObject>();
        jobs.start(Lane::Read, {}, receiver.get(), nothing, [&] { ++delivered; });
        receiver.reset();
        LatestJob latest;
        latest = jobs.start(Lane::Read, {}, this, nothing, [&] { delivered += 10; });
        latest = jobs.start(Lane::Read, {}, this, nothing, [&] { delivered += 100; });
        QTRY_VERIFY(jobs.jobs().empty());
        QCOMPARE(delivered, 100);
    }

    void runsOneInferenceAtATimeWhileQuickWorkGoesAhead() {
        JobQueue jobs;
        Job* training = jobs.start(Lane::Inference, {}, this, runUntilCancelled, [] {});
        bool analysed = false;
        bool aligned = false;
        const Job* next =
            jobs.start(Lane::Inference, {}, this, [](const Progress&) {}, [&] { analysed = true; });
        jobs.start(Lane::Quick, {}, this, [](const Progress&) {}, [&] { aligned = true; });

        QTRY_VERIFY(aligned);
        QTRY_COMPARE(training->status().activity, "Waiting");
        QVERIFY(!next->status().started);
        training->cancel();
        QTRY_VERIFY(analysed);
    }

    void quittingStopsWorkButFinishesWritesInOrder() {
        std::vector<int> written;
        {
            JobQueue jobs;
            jobs.start(Lane::Inference, {}, this, runUntilCancelled, [] {});
            for (int i = 0; i < 3; ++i)
                jobs.start(
                    Lane::Write, {}, this, [&, i](const Progress&) { written.push_back(i); },
                    [] {});
        }
        QCOMPARE(written, (std::vector{0, 1, 2}));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::JobQueueTest)
#include "job_queue_test.moc"
