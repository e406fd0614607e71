#include "ui/measure/job_notice.h"

#include "ui/widgets/text.h"

#include <QHBoxLayout>
#include <QPushButton>

namespace stainscope {

JobNotice::JobNotice(JobQueue& jobs, QWidget* parent)
    : QWidget(parent), jobs_(jobs), text_(paragraph({}, TextRole::Faint)),
      retry_(new QPushButton(tr("Try again"))) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(text_, 1);
    row->addWidget(retry_);
    connect(retry_, &QPushButton::clicked, this, [this] {
        clear();
        Q_EMIT retryRequested();
    });
    hide();
}

void JobNotice::clear() {
    job_.cancel();
    hasStarted_ = isAwaited_ = false;
    say({});
}

void JobNotice::follow(Job* job) {
    job_ = job;
    hasStarted_ = isAwaited_ = true;
    say(tr("%1…").arg(job->title()));
    connect(job, &Job::ended, this, [this, job] {
        if (isAwaited_ && job == job_.get())
            stop(tr("Cancelled."));
    });
}

void JobNotice::stop(const QString& cause) {
    isAwaited_ = false;
    say(cause, true);
    Q_EMIT stopped();
}

void JobNotice::say(const QString& text, bool canRetry) {
    text_->setText(text);
    retry_->setVisible(canRetry);
    setVisible(!text.isEmpty());
}

} // namespace stainscope
