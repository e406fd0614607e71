#include "ui/window/work_ahead.h"

#include "ui/document/analysis_runner.h"
#include "ui/project/licence_dialog.h"
#include "ui/review/worklist.h"
#include "ui/window/workbench.h"

#include <QAction>

#include <algorithm>

namespace stainscope {

WorkAhead::WorkAhead(Workbench& workbench, std::chrono::milliseconds delay)
    : QObject(workbench.frame()), workbench_(workbench) {
    static constexpr auto switchKey = "workAhead";
    QSettings& settings = workbench.preferences().settings();
    const auto switched = [this, &settings] {
        settings.setValue(switchKey, switch_->isChecked());
        if (job_ && job_->isOptional())
            job_->cancel();
        tried_.clear();
        quiet_.start();
    };
    switch_ = workbench.addCommand(Workbench::Menu::Model, {.name = "workAhead",
                                                            .text = tr("Prepare the next cases"),
                                                            .needs = Workbench::Needs::Nothing,
                                                            .run = switched});
    switch_->setCheckable(true);
    switch_->setChecked(settings.value(switchKey, true).toBool());

    quiet_.setSingleShot(true);
    quiet_.setInterval(delay);
    connect(&quiet_, &QTimer::timeout, this, &WorkAhead::takeNextCase);
    Document& document = workbench.document();
    for (const auto signal : {&Document::caseChanged, &Document::modelChanged})
        connect(&document, signal, this, [this] {
            tried_.clear();
            quiet_.start();
        });
    connect(&document.jobs(), &JobQueue::added, this, &WorkAhead::follow);
}

void WorkAhead::follow(Job* job) {
    if (job->lane() == Lane::Inference || job->lane() == Lane::Quick)
        connect(job, &Job::ended, this, [this] { quiet_.start(); });
}

void WorkAhead::takeNextCase() {
    Document& document = workbench_.document();
    const bool isBusy = std::ranges::any_of(document.jobs().jobs(), [](const Job* job) {
        return job->lane() == Lane::Inference || job->lane() == Lane::Quick;
    });
    if (!switch_->isChecked() || isBusy || document.caseId().empty())
        return;
    const bool mayAnalyse = !document.chosenModelName().empty() &&
                            !needsLicence(document.project(), workbench_.preferences());
    for (const std::string& id : workbench_.frame()->findChild<Worklist*>()->upcoming(casesAhead)) {
        if (document.verdicts().contains(id) ||
            workbench_.runner().state(id) != AnalysisRunner::State::Idle ||
            !tried_.insert(id).second)
            continue;
        if (mayAnalyse) {
            job_ = workbench_.runner().runAhead(id);
        } else {
            // Whatever goes wrong here goes wrong again, and is told, when the case is opened.
            job_ = document.jobs().start(
                Lane::Inference, {}, this,
                [project = document.sharedProject(), id](const Progress& progress) {
                    prepareCase(*project, openCase(*project, id), progress);
                },
                [] {}, [](const QString&) {});
            job_->setOptional(true);
        }
        return;
    }
}

} // namespace stainscope
