#include "ui/jobs/job.h"

#include <cmath>
#include <utility>

namespace stainscope {

Job::Job(Lane lane, QString title, QObject* parent)
    : QObject(parent), lane_(lane), title_(std::move(title)) {}

Job::Status Job::status() const {
    const std::scoped_lock lock(mutex_);
    Status status = status_;
    if (status.fraction > 0.01 && clock_.hasExpired(1500)) {
        const double spent = static_cast<double>(clock_.elapsed()) / 1000;
        status.timeLeft = std::chrono::seconds(std::llround(spent * (1 / status.fraction - 1)));
    }
    return status;
}

void Job::cancel() {
    if (lane_ != Lane::Write)
        stop_.request_stop();
}

Progress Job::begin() {
    const std::scoped_lock lock(mutex_);
    status_.started = true;
    clock_.start();
    const auto record = [this](double fraction, std::string_view activity) {
        const std::scoped_lock reporting(mutex_);
        status_.fraction = fraction;
        if (!activity.empty())
            status_.activity = QString::fromUtf8(activity);
    };
    return Progress(record, stop_.get_token());
}

LatestJob& LatestJob::operator=(Job* job) {
    cancel();
    job_ = job;
    return *this;
}

void LatestJob::cancel() {
    if (job_)
        job_->cancel();
}

} // namespace stainscope
