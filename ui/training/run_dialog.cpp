#include "ui/training/run_dialog.h"

#include "core/base/error.h"
#include "ui/jobs/jobs_bar.h"
#include "ui/widgets/text.h"

#include <QDialogButtonBox>
#include <QScreen>
#include <QScrollArea>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

RunDialog::RunDialog(Document& document, OptionsForm::Purpose purpose, QString verb,
                     QWidget* parent)
    : QDialog(parent), document_(document), verb_(std::move(verb)),
      options_(new OptionsForm(purpose)), counts_(paragraph()),
      problems_(paragraph({}, TextRole::Warning)), notes_(paragraph({}, TextRole::Faint)),
      skipped_(paragraph({}, TextRole::Warning)), status_(plainLabel({}, TextRole::Faint)) {
    counts_->setObjectName("classCounts");
    problems_->setObjectName("problems");
    button_->setObjectName("startOrCancel");
    button_->setProperty("primary", true);
    progress_->setRange(0, 1000);
    progress_->setTextVisible(false);
    progress_->setFixedWidth(200);
    progress_->setAccessibleName(tr("Progress"));
    progress_->hide();
    skipped_->hide();
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(button_, QDialogButtonBox::ActionRole);
    auto* footer = new QHBoxLayout;
    footer->addWidget(progress_);
    footer->addWidget(status_, 1);
    footer->addWidget(buttons);
    body_->addWidget(makeSidebar());
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(body_, 1);
    layout->addLayout(footer);
    button_->setDefault(true);
    resize(QSize(1240, 760).boundedTo(screen()->availableSize() * 0.9));

    statusTimer_.setInterval(200);
    connect(&statusTimer_, &QTimer::timeout, this, &RunDialog::showStatus);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(button_, &QPushButton::clicked, this, &RunDialog::startOrCancel);
    connect(options_, &OptionsForm::changed, this, [this] {
        resumable_ = false;
        failure_.clear();
        check();
    });
    connect(&document_, &Document::projectOpened, this, [this] {
        knowsProject_ = resumable_ = false;
        failure_.clear();
        skipped_->hide();
        hide();
    });
    connect(&document_, &Document::projectChanged, this, [this] {
        if (isVisible())
            followProject();
    });
}

QWidget* RunDialog::makeSidebar() {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins(0, 0, 12, 0);
    layout->addWidget(plainLabel(tr("Cohort"), TextRole::Heading));
    layout->addWidget(counts_);
    layout->addWidget(problems_);
    layout->addWidget(notes_);
    layout->addWidget(skipped_);
    layout->addSpacing(12);
    layout->addWidget(plainLabel(tr("Options"), TextRole::Heading));
    layout->addWidget(options_);
    layout->addStretch();

    auto* sidebar = new QScrollArea;
    sidebar->setWidget(column);
    sidebar->setWidgetResizable(true);
    sidebar->setFrameShape(QFrame::NoFrame);
    sidebar->setFixedWidth(fontMetrics().averageCharWidth() * 54);
    return sidebar;
}

void RunDialog::setContent(QWidget* content) {
    body_->addWidget(content, 1);
}

void RunDialog::showEvent(QShowEvent* event) {
    QDialog::showEvent(event);
    if (!event->spontaneous())
        followProject();
}

void RunDialog::followProject() {
    options_->setColumns(columnNames(document_.project()));
    if (!std::exchange(knowsProject_, true))
        meetProject();
    slides_ = {};
    check();
    survey_ = document_.jobs().start(
        Lane::Quick, {}, this,
        [project = document_.sharedProject()](const Progress& progress) {
            return surveyCohort(*project, planSplits(*project, {}).caseIds, progress);
        },
        [this](CohortSurvey survey) {
            slides_ = std::move(survey);
            check();
        });
}

void RunDialog::addNote(const std::string& note) {
    if (!std::ranges::contains(runNotes_, note))
        runNotes_.push_back(note);
    showText(skipped_, toQStrings(runNotes_).join('\n'));
}

void RunDialog::offerToResume() {
    resumable_ = true;
}

void RunDialog::check() {
    options_->setEnabled(!isRunning());
    button_->setText(isRunning() ? tr("Cancel") : resumable_ ? tr("Resume") : verb_);
    if (isRunning())
        return;
    try {
        showPlan(plan());
    } catch (const Error& error) {
        TrainingPlan countsOnly = planSplits(document_.project(), {});
        countsOnly.splits.clear();
        countsOnly.problems = {error.what()};
        showPlan(countsOnly);
    }
}

void RunDialog::showPlan(const TrainingPlan& planned) {
    QStringList counts{tr("Labelled patients: %1").arg(planned.caseIds.size())};
    constexpr std::size_t classesListed = 12;
    for (std::size_t c = 0; c < std::min(planned.classes.size(), classesListed); ++c)
        counts << tr("    %1: %2")
                      .arg(QString::fromStdString(planned.classes[c]),
                           QString::number(planned.classCounts[c]));
    if (!planned.splits.empty()) {
        const Split& first = planned.splits.front();
        counts << tr("Networks: %1. The first learns from %2 patients, is chosen on %3 and is "
                     "tested on %4.")
                      .arg(planned.splits.size())
                      .arg(first.training.size())
                      .arg(first.validation.size())
                      .arg(first.test.size());
    }
    counts_->setText(counts.join('\n'));

    QStringList problems = toQStrings(planned.problems) + toQStrings(slides_.problems);
    button_->setEnabled(problems.isEmpty());
    if (problems.isEmpty() && !failure_.empty())
        problems << QString::fromStdString(failure_);
    showText(problems_, problems.join("\n\n"));
    showText(notes_, (toQStrings(planned.notes) + toQStrings(slides_.notes)).join('\n'));
}

bool RunDialog::needsEncoder() const {
    return !nn::usesNuclei(options_->architecture());
}

void RunDialog::startOrCancel() {
    if (isRunning()) {
        job_->cancel();
        button_->setEnabled(false);
    } else if (licenceGate_ && needsEncoder()) {
        licenceGate_([this] { begin(); });
    } else {
        begin();
    }
}

void RunDialog::begin() {
    // Anything may have changed while the licence was being read.
    check();
    if (isRunning() || !isVisible() || !button_->isEnabled())
        return;
    failure_.clear();
    problems_->hide();
    runNotes_.clear();
    skipped_->hide();
    job_ = start([this](const QString& message) {
        failure_ = message.toStdString();
        if (!isVisible())
            Q_EMIT document_.jobs().failed(windowTitle(), message);
    });
    connect(job_, &Job::ended, this, [this] {
        resumable_ = job_->isCancelled() && knowsProject_;
        job_.clear();
        showStatus();
        check();
    });
    // Enter must not cancel hours of work.
    button_->setDefault(false);
    button_->setAutoDefault(false);
    statusTimer_.start();
    showStatus();
    check();
}

void RunDialog::showStatus() {
    progress_->setVisible(isRunning());
    if (!isRunning()) {
        statusTimer_.stop();
        status_->setText(resumable_ ? tr("Stopped. The work so far is kept.") : QString());
        return;
    }
    const Job::Status status = job_->status();
    progress_->setValue(qRound(status.fraction * progress_->maximum()));
    QStringList parts{JobsBar::timeLeftText(status), status.activity};
    parts.removeAll(QString());
    status_->setText(parts.join(" · "));
}

} // namespace stainscope
