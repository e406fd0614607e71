#include "ui/jobs/jobs_bar.h"

#include "ui/widgets/text.h"

#include <QHBoxLayout>
#include <QMenu>

#include <algorithm>
#include <ranges>

namespace stainscope {

JobsBar::JobsBar(JobQueue& jobs, QWidget* parent)
    : QWidget(parent), jobs_(jobs), activity_(plainLabel()),
      timeLeft_(plainLabel({}, TextRole::Faint)) {
    activity_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    progress_->setRange(0, 1000);
    progress_->setTextVisible(false);
    progress_->setFixedWidth(140);
    progress_->setAccessibleName(tr("Progress"));
    timeLeft_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("%1 min left").arg(888)));
    cancel_->setObjectName("cancelJob");
    cancel_->setText(tr("Cancel"));
    auto* menu = new QMenu(this);
    others_->setMenu(menu);
    others_->setPopupMode(QToolButton::InstantPopup);

    auto* row = new QHBoxLayout(row_);
    row->setContentsMargins(8, 0, 0, 0);
    row->setSpacing(10);
    row->addWidget(progress_);
    row->addWidget(timeLeft_);
    row->addWidget(cancel_);
    row->addWidget(others_);
    row->addWidget(activity_, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(row_);
    QSizePolicy keepsItsRoom = row_->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    row_->setSizePolicy(keepsItsRoom);
    row_->hide();

    timer_.setInterval(200);
    connect(&timer_, &QTimer::timeout, this, &JobsBar::refresh);
    connect(&jobs_, &JobQueue::added, this, [this](Job* job) {
        if (job->title().isEmpty())
            return;
        connect(job, &Job::ended, this, &JobsBar::refresh);
        timer_.start();
        refresh();
    });
    connect(cancel_, &QToolButton::clicked, this, [this] {
        if (shown_)
            shown_->cancel();
        refresh();
    });
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { listOtherJobs(*menu); });
}

std::vector<Job*> JobsBar::listedJobs() const {
    return jobs_.jobs() | std::views::filter([](const Job* job) {
               return !job->title().isEmpty() && !job->isCancelled();
           }) |
           std::ranges::to<std::vector>();
}

QString JobsBar::timeLeftText(const Job::Status& status) {
    if (!status.started)
        return tr("Waiting");
    if (!status.timeLeft)
        return {};
    const auto seconds = status.timeLeft->count();
    if (seconds < 90)
        return tr("%1 s left").arg(seconds / 5 * 5 + 5);
    if (seconds < 2 * 3600)
        return tr("%1 min left").arg((seconds + 30) / 60);
    return tr("%1 h left").arg((seconds + 1800) / 3600);
}

void JobsBar::refresh() {
    const std::vector<Job*> listed = listedJobs();
    row_->setVisible(!listed.empty());
    if (listed.empty()) {
        timer_.stop();
        return;
    }
    const auto running =
        std::ranges::find_last_if(listed, [](const Job* job) { return job->status().started; });
    shown_ = running.empty() ? listed.front() : running.front();

    const Job::Status status = shown_->status();
    const QString text = status.activity.isEmpty() || status.activity == shown_->title()
                             ? shown_->title()
                             : tr("%1 · %2").arg(shown_->title(), status.activity);
    activity_->setText(text);
    progress_->setValue(qRound(status.fraction * progress_->maximum()));
    timeLeft_->setText(timeLeftText(status));
    others_->setVisible(listed.size() > 1);
    others_->setText(tr("%1 more").arg(listed.size() - 1));
}

void JobsBar::listOtherJobs(QMenu& menu) {
    menu.clear();
    for (Job* job : listedJobs()) {
        if (job != shown_)
            menu.addAction(withoutMnemonic(tr("Cancel “%1”").arg(job->title())), job, &Job::cancel);
    }
}

} // namespace stainscope
