#include "ui/jobs/job_queue.h"

#include <exception>

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#endif

namespace stainscope {

namespace {

/// Linux ignores Qt's thread priorities. Its niceness is by thread, and Torch's threads inherit it.
void giveWayToViewing() {
#ifdef Q_OS_LINUX
    setpriority(PRIO_PROCESS, 0, 10);
#endif
}

} // namespace

JobQueue::JobQueue(QObject* parent) : QObject(parent) {
    pool(Lane::Read).setMaxThreadCount(4);
    pool(Lane::Write).setMaxThreadCount(1);
    pool(Lane::Quick).setMaxThreadCount(4);
    pool(Lane::Inference).setMaxThreadCount(1);
    pool(Lane::Inference).setThreadPriority(QThread::LowestPriority);
}

JobQueue::~JobQueue() {
    cancelAll();
    for (QThreadPool& lane : pools_)
        lane.waitForDone();
}

void JobQueue::cancelAll() {
    for (Job* job : jobs_)
        job->cancel();
}

Job* JobQueue::enqueue(Lane lane, const QString& title, QObject* receiver, Task task,
                       OnFailure onFailure) {
    for (Job* earlier : jobs_) {
        if (earlier->isOptional() && earlier->lane() == lane)
            earlier->cancel();
    }
    auto* job = new Job(lane, title, this);
    jobs_.push_back(job);
    if (!onFailure)
        onFailure = [this, title](const QString& message) { Q_EMIT failed(title, message); };

    pool(lane).start([this, job, alive = QPointer<QObject>(receiver), task = std::move(task),
                      onFailure = std::move(onFailure)] {
        if (job->lane() == Lane::Inference)
            giveWayToViewing();
        Delivery deliver;
        try {
            const Progress progress = job->begin();
            progress.throwIfCancelled();
            deliver = task(progress);
        } catch (const Cancelled&) {
            deliver = nullptr;
        } catch (const std::exception& error) {
            deliver = [onFailure, message = QString::fromUtf8(error.what())] {
                onFailure(message);
            };
        }
        QMetaObject::invokeMethod(this, [this, job, alive, deliver = std::move(deliver)] {
            finish(job, alive && !job->isCancelled() ? deliver : nullptr);
        });
    });
    Q_EMIT added(job);
    return job;
}

void JobQueue::finish(Job* job, const Delivery& deliver) {
    std::erase(jobs_, job);
    if (deliver)
        deliver();
    Q_EMIT job->ended();
    delete job;
}

} // namespace stainscope
