#include "ui/training/training_dialog.h"

#include "core/pipeline/training.h"
#include "ui/training/results_view.h"

#include <QVBoxLayout>

#include <format>

namespace stainscope {
namespace {

enum Tab { CurvesTab, ResultsTab };

} // namespace

TrainingDialog::TrainingDialog(Document& document, QWidget* parent)
    : RunDialog(document, OptionsForm::Purpose::Training, tr("Train"), parent) {
    setWindowTitle(tr("Train a model"));
    loss_->setObjectName("loss");
    auto* curves = new QWidget;
    auto* layout = new QVBoxLayout(curves);
    for (ChartView* view : {loss_, auc_}) {
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        layout->addWidget(view, 1);
    }
    tabs_->addTab(curves, tr("Learning"));
    tabs_->addTab(new ResultsView(document), tr("Test results"));
    setContent(tabs_);

    repaint_.setSingleShot(true);
    repaint_.setInterval(400);
    connect(&repaint_, &QTimer::timeout, this, &TrainingDialog::showCurves);
}

TrainingPlan TrainingDialog::plan() const {
    return planTraining(document().project(), options().request());
}

void TrainingDialog::meetProject() {
    forgetRun();
    if (const auto request = unfinishedTraining(document().project())) {
        options().setRequest(*request);
        offerToResume();
    } else {
        suggestName();
    }
}

void TrainingDialog::suggestName() {
    std::string name = "model";
    for (int number = 2; std::filesystem::exists(modelPath(document().project(), name)); ++number)
        name = std::format("model-{}", number);
    options().setModelName(name);
}

void TrainingDialog::forgetRun() {
    curves_ = {};
    showCurves();
    tabs_->setCurrentIndex(CurvesTab);
    tabs_->setTabEnabled(ResultsTab, false);
}

void TrainingDialog::showCurves() {
    loss_->setChart(curves_.loss());
    auc_->setChart(curves_.auc());
}

Job* TrainingDialog::start(const JobQueue::OnFailure& onFailure) {
    // A resumed run reports its earlier epochs again.
    forgetRun();
    const TrainingRequest request = options().request();
    JobQueue& jobs = document().jobs();
    const auto onEpoch = jobs.relay(this, [this](const nn::EpochReport& report) {
        curves_.add(report);
        if (!repaint_.isActive())
            repaint_.start();
    });
    const auto onSkip = jobs.relay(this, [this](const std::string& note) { addNote(note); });
    return jobs.start(
        Lane::Inference, tr("Training %1").arg(QString::fromStdString(request.modelName)), this,
        [project = document().sharedProject(), request, runtime = document().runtime(), onEpoch,
         onSkip](const Progress& progress) {
            trainModel(*project, request, runtime, progress, onEpoch, onSkip);
        },
        [this, name = request.modelName] {
            document().chooseModel(name);
            document().refreshModels();
            tabs_->setTabEnabled(ResultsTab, true);
            tabs_->setCurrentIndex(ResultsTab);
            suggestName();
        },
        onFailure);
}

} // namespace stainscope
