#pragma once

#include "ui/jobs/job_queue.h"

#include <QWidget>

#include <utility>

class QLabel;
class QPushButton;

namespace stainscope {

/// Runs a section's one job, and says that it is running, failed or was cancelled.
class JobNotice : public QWidget {
    Q_OBJECT

public:
    explicit JobNotice(JobQueue& jobs, QWidget* parent = nullptr);

    /// As JobQueue::start(). It takes the place of the last job.
    void start(const QString& title, auto work, auto onDone) {
        follow(jobs_.start(
            Lane::Quick, title, this, std::move(work),
            [this, onDone](auto result) {
                say({});
                isAwaited_ = false;
                onDone(std::move(result));
            },
            [this](const QString& message) { stop(message); }));
    }

    /// Cancels the job, and says nothing.
    void clear();
    /// Whether a job has been started since clear(), however it ended.
    [[nodiscard]] bool hasStarted() const { return hasStarted_; }
    [[nodiscard]] bool isRunning() const { return job_.isActive() && isAwaited_; }

Q_SIGNALS:
    /// It has been cleared.
    void retryRequested();
    /// The job failed, or the user cancelled it.
    void stopped();

private:
    void follow(Job* job);
    void stop(const QString& cause);
    void say(const QString& text, bool canRetry = false);

    JobQueue& jobs_;
    LatestJob job_;
    bool hasStarted_ = false;
    bool isAwaited_ = false;
    QLabel* text_;
    QPushButton* retry_;
};

} // namespace stainscope
