#pragma once

#include "core/base/progress.h"

#include <QElapsedTimer>
#include <QObject>
#include <QPointer>
#include <QString>

#include <chrono>
#include <mutex>
#include <optional>
#include <stop_token>

namespace stainscope {

/// Jobs wait only for others of their own lane.
enum class Lane {
    /// Reads that take milliseconds, such as opening a case or a thumbnail. Several at once.
    Read,
    /// Writes of people's work. In order, and never cancelled, not even by quitting.
    Write,
    /// Seconds of work that the user is waiting for, such as aligning the case on screen.
    Quick,
    /// Embedding, analysis and training. One at a time, and at low priority: viewing comes first.
    Inference,
};

/// Work that a JobQueue has accepted. It is deleted after ended(), so hold it in a QPointer.
class Job : public QObject {
    Q_OBJECT

public:
    struct Status {
        bool started = false;
        double fraction = 0;
        QString activity;
        /// Empty until there is enough to go by.
        std::optional<std::chrono::seconds> timeLeft;
    };

    Job(Lane lane, QString title, QObject* parent);

    [[nodiscard]] Lane lane() const { return lane_; }
    [[nodiscard]] const QString& title() const { return title_; }
    /// Poll it: a job may report thousands of times a second.
    [[nodiscard]] Status status() const;

    /// Nobody has asked for an optional job. It is cancelled when another joins its lane.
    [[nodiscard]] bool isOptional() const { return isOptional_; }
    void setOptional(bool optional) { isOptional_ = optional; }

    /// From now on neither its result nor its failure is delivered.
    void cancel();
    [[nodiscard]] bool isCancelled() const { return stop_.stop_requested(); }

    /// For the working thread, as it takes the job up.
    [[nodiscard]] Progress begin();

Q_SIGNALS:
    /// Done, failed or cancelled. Comes after the result is delivered.
    void ended();

private:
    const Lane lane_;
    const QString title_;
    bool isOptional_ = false;
    std::stop_source stop_;

    mutable std::mutex mutex_;
    Status status_;
    QElapsedTimer clock_;
};

/// For work where only the latest request matters: a new job cancels the one before it.
class LatestJob {
public:
    LatestJob() = default;
    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;
    ~LatestJob() { cancel(); }

    LatestJob& operator=(Job* job);
    void cancel();
    [[nodiscard]] bool isActive() const { return job_ && !job_->isCancelled(); }
    [[nodiscard]] Job* get() const { return job_; }

private:
    QPointer<Job> job_;
};

} // namespace stainscope
