#pragma once

#include "ui/jobs/job_queue.h"

#include <QLabel>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>
#include <QWidget>

namespace stainscope {

/// The newest running job, with its time left and Cancel, and a menu of the others. It stays one
/// line high, so that jobs coming and going never move the panes.
class JobsBar : public QWidget {
    Q_OBJECT

public:
    explicit JobsBar(JobQueue& jobs, QWidget* parent = nullptr);

    static QString timeLeftText(const Job::Status& status);

private:
    [[nodiscard]] std::vector<Job*> listedJobs() const;
    void refresh();
    void listOtherJobs(QMenu& menu);

    JobQueue& jobs_;
    QPointer<Job> shown_;
    QTimer timer_;
    QWidget* row_ = new QWidget;
    QLabel* activity_;
    QProgressBar* progress_ = new QProgressBar;
    QLabel* timeLeft_;
    QToolButton* cancel_ = new QToolButton;
    QToolButton* others_ = new QToolButton;
};

} // namespace stainscope
