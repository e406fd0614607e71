#pragma once

#include "ui/jobs/job.h"

#include <QThreadPool>

#include <array>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace stainscope {

/// Runs work off the UI thread and hands the results back to it. Call it from the UI thread.
class JobQueue : public QObject {
    Q_OBJECT

public:
    using OnFailure = std::function<void(const QString& message)>;

    explicit JobQueue(QObject* parent = nullptr);
    /// Cancels all but writes, and waits for the threads.
    ~JobQueue() override;

    /// `work(const Progress&)` runs on a worker, so it captures values and never `this`.
    /// `onDone(result)` runs on the UI thread, unless the job was cancelled or `receiver` is gone.
    /// So does `onFailure`; without one, failed() tells the user. A job with a title is listed in
    /// the jobs bar, with its time left and Cancel.
    template <class Work, class OnDone>
    Job* start(Lane lane, const QString& title, QObject* receiver, Work work, OnDone onDone,
               OnFailure onFailure = {}) {
        using Result = std::invoke_result_t<Work&, const Progress&>;
        auto task = [work = std::move(work),
                     onDone = std::move(onDone)](const Progress& progress) mutable -> Delivery {
            if constexpr (std::is_void_v<Result>) {
                work(progress);
                return std::move(onDone);
            } else {
                return [result = std::make_shared<Result>(work(progress)),
                        onDone = std::move(onDone)] mutable { onDone(std::move(*result)); };
            }
        };
        return enqueue(lane, title, receiver, std::move(task), std::move(onFailure));
    }

    /// For news from a running job: a function that a worker may call, and that passes copies of
    /// its arguments to `callback` on the UI thread while `receiver` lives.
    template <class Callback>
    auto relay(QObject* receiver, const Callback& callback) {
        return [this, alive = QPointer<QObject>(receiver), callback](const auto&... arguments) {
            QMetaObject::invokeMethod(this, [alive, callback, arguments...] {
                if (alive)
                    callback(arguments...);
            });
        };
    }

    /// Waiting and running, oldest first.
    [[nodiscard]] const std::vector<Job*>& jobs() const { return jobs_; }
    void cancelAll();

Q_SIGNALS:
    void added(stainscope::Job* job);
    void failed(const QString& title, const QString& message);

private:
    using Delivery = std::function<void()>;
    using Task = std::function<Delivery(const Progress&)>;

    Job* enqueue(Lane lane, const QString& title, QObject* receiver, Task task,
                 OnFailure onFailure);
    void finish(Job* job, const Delivery& deliver);
    QThreadPool& pool(Lane lane) { return pools_.at(std::to_underlying(lane)); }

    std::array<QThreadPool, 4> pools_;
    std::vector<Job*> jobs_;
};

} // namespace stainscope
