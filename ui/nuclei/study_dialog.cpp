#include "ui/nuclei/study_dialog.h"

#include "ui/charts/figure_actions.h"
#include "ui/nuclei/study_maps_view.h"
#include "ui/training/text_table_view.h"
#include "ui/widgets/text.h"
#include "viz/charts/chart_view.h"
#include "viz/nuclei/study_figures.h"

#include <QAction>
#include <QGridLayout>
#include <QVBoxLayout>

#include <tuple>
#include <utility>

namespace stainscope {
namespace {

enum Tab { ResultsTab, MapsTab };

} // namespace

StudyDialog::StudyDialog(Document& document, QWidget* parent)
    : RunDialog(document, OptionsForm::Purpose::Study, tr("Run the study"), parent),
      table_(new TextTableView(tr("Results by size"))),
      description_(paragraph({}, TextRole::Faint)), maps_(new StudyMapsView(document)) {
    setWindowTitle(tr("Neighbourhood study"));
    tabs_->addTab(makeResults(), tr("Results"));
    tabs_->addTab(maps_, tr("Attention maps"));
    setContent(tabs_);
    connect(classes_, &QComboBox::activated, this, &StudyDialog::chooseNucleusClass);
}

QWidget* StudyDialog::makeResults() {
    table_->setObjectName("studyTable");
    table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);
    table_->setMaximumHeight(10 * fontMetrics().height());
    classes_->setObjectName("nucleusClass");
    classes_->setAccessibleName(tr("The class of nuclei that attention should find"));
    classes_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    classes_->setMaximumWidth(240);
    auto* choice = new QHBoxLayout(classRow_);
    choice->setContentsMargins({});
    choice->addWidget(plainLabel(tr("Nuclei to find"), TextRole::Faint));
    choice->addWidget(classes_);

    JobQueue& jobs = document().jobs();
    QList<QAction*> actions =
        figureActions(jobs, this, "neighbourhoods", [this] { return studyFigure(forExport()); });
    const auto addTable = [&](const QString& text, const QString& name, auto tableOf) {
        auto* action = new QAction(text, this);
        connect(action, &QAction::triggered, this, [=, this, &jobs] {
            askAndSave(jobs, this, name, tr("CSV table (*.csv)"),
                       [=, this](const auto&) { return toCsv(tableOf(forExport())); });
        });
        actions << action;
        return action;
    };
    addTable(tr("Save the table…"), "neighbourhoods", &studyDetails);
    saveCurves_ = addTable(tr("Save the ROC curves…"), "neighbourhoods-roc", &studyCurves);
    save_ = saveButton(actions);

    auto* grid = new QGridLayout(charts_);
    grid->setContentsMargins({});
    for (ChartView*& view : views_) {
        view = new ChartView;
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        view->setMinimumSize(240, 140);
    }
    grid->addWidget(views_[0], 0, 0);
    grid->addWidget(views_[1], 1, 0);
    grid->addWidget(views_[2], 0, 1, 2, 1);

    auto* top = new QHBoxLayout;
    top->addWidget(classRow_);
    top->addStretch();
    top->addWidget(save_);
    auto* results = new QWidget;
    auto* layout = new QVBoxLayout(results);
    layout->addLayout(top);
    layout->addWidget(charts_, 100);
    layout->addWidget(table_);
    layout->addWidget(description_);
    layout->addStretch(1);
    return results;
}

std::vector<Contender> StudyDialog::contenders() const {
    return sweepContenders(options().architecture(), options().presetName(), options().choices(),
                           options().sizes());
}

NeighbourhoodStudy StudyDialog::forExport() const {
    return anonymised(study_, Anonymiser(document().project(), document().exportNaming()));
}

TrainingPlan StudyDialog::plan() const {
    // A size out of range is a problem of the plan.
    std::ignore = contenders();
    return planSplits(document().project(), options().request());
}

void StudyDialog::meetProject() {
    scoring_.cancel();
    showStudy({});
}

Job* StudyDialog::start(const JobQueue::OnFailure& onFailure) {
    meetProject();
    JobQueue& jobs = document().jobs();
    const auto onRow = jobs.relay(
        this, [this, folder = document().project().folder](const NeighbourhoodStudy& study) {
            if (folder == document().project().folder)
                showStudy(study);
        });
    Job* job = jobs.start(
        Lane::Inference, tr("Studying neighbourhoods"), this,
        [project = document().sharedProject(), planned = plan(), contenders = contenders(),
         runtime = document().runtime(), onRow](const Progress& progress) {
            studyNeighbourhoods(*project, planned, contenders, {}, runtime, progress, onRow);
        },
        [] {}, onFailure);
    classes_->setEnabled(false);
    connect(job, &Job::ended, this, [this] { classes_->setEnabled(true); });
    return job;
}

void StudyDialog::chooseNucleusClass() {
    scoring_ = document().jobs().start(
        Lane::Quick, tr("Scoring the nuclei"), this,
        [project = document().sharedProject(), study = study_,
         wanted = classes_->currentText().toStdString()](const Progress& progress) {
            return withNucleusClass(*project, study, wanted, progress);
        },
        [this](NeighbourhoodStudy study) { showStudy(std::move(study)); });
}

void StudyDialog::showStudy(NeighbourhoodStudy study) {
    study_ = std::move(study);
    std::vector<Chart> charts = studyCharts(study_);
    const bool hasResults = !charts.empty();
    for (std::size_t i = 0; i < views_.size(); ++i) {
        views_[i]->setVisible(i < charts.size());
        if (i < charts.size())
            views_[i]->setChart(std::move(charts[i]));
    }
    charts_->setVisible(hasResults);
    save_->setVisible(hasResults);
    saveCurves_->setVisible(study_.hasNucleusRoc());
    table_->setTable(studySummary(study_));
    table_->setVisible(!study_.rows.empty());

    classes_->clear();
    classes_->addItems(toQStrings(study_.nucleusClasses));
    classes_->setCurrentText(QString::fromStdString(study_.nucleusClass));
    classRow_->setVisible(hasResults && classes_->count() > 1);

    QStringList lines = toQStrings(studyNotes(study_));
    if (hasResults)
        lines.prepend(QString::fromStdString(describeStudy(study_)));
    if (study_.rows.empty())
        lines << tr("How much does context help? The model is trained once for each number of "
                    "neighbours, and tested on the same patients every time. Where nuclei were "
                    "imported with classes, its attention is also held against them.\n\n"
                    "Finished sizes are kept, so they are never trained twice.");
    description_->setText(lines.join('\n'));

    maps_->setStudy(hasResults ? study_ : NeighbourhoodStudy());
    tabs_->setTabEnabled(MapsTab, hasResults);
}

} // namespace stainscope
