#include "ui/cohort/cohort_view.h"

#include "core/pipeline/explanation_tables.h"
#include "core/pipeline/export/anonymised.h"
#include "ui/charts/figure_actions.h"
#include "ui/charts/layer_box.h"
#include "ui/cohort/chart_flow.h"
#include "ui/cohort/statistics_table.h"
#include "ui/document/document.h"
#include "ui/widgets/text.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTimer>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

QString medianCase(std::vector<BoxChart::Sample> samples) {
    const auto middle = samples.begin() + std::ssize(samples) / 2;
    std::ranges::nth_element(samples, middle, {}, &BoxChart::Sample::value);
    return middle->id;
}

} // namespace

CohortView::CohortView(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), page_(new QComboBox), layer_(new LayerBox),
      folds_(new QComboBox), refresh_(new QPushButton), status_(paragraph({}, TextRole::Faint)),
      failures_(new QPlainTextEdit), charts_(new ChartFlow), statistics_(new StatisticsTable) {
    setWindowTitle(tr("Cohort"));
    setAccessibleName(tr("Cohort"));
    status_->setObjectName("status");
    failures_->setAccessibleName(tr("Cases that could not be analysed"));
    failures_->setReadOnly(true);
    failures_->setMaximumHeight(4 * fontMetrics().height());

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(charts_);
    splitter->addWidget(statistics_);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({640, 150});
    auto* column = new QVBoxLayout(this);
    column->addLayout(makeChoices());
    column->addWidget(status_);
    column->addWidget(failures_);
    column->addWidget(splitter, 1);

    connect(charts_, &ChartFlow::clicked, this, &CohortView::follow);
    connect(&document, &Document::projectChanged, this, &CohortView::invalidate);
    connect(&document, &Document::modelChanged, this, &CohortView::invalidate);
    connect(&document, &Document::slideEdited, this, [this] {
        stale_ = true;
        showProgress();
    });
    connect(&document, &Document::caseChanged, this, &CohortView::showCohort);
    showCohort();
}

QLayout* CohortView::makeChoices() {
    page_->setObjectName("page");
    page_->setAccessibleName(tr("Charts"));
    page_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    folds_->setObjectName("folds");
    folds_->setAccessibleName(tr("Cases"));
    folds_->addItems({tr("Held-out cases"), tr("All cases, all folds")});
    connect(page_, &QComboBox::currentIndexChanged, this, &CohortView::showCohort);
    connect(layer_, &QComboBox::currentIndexChanged, this, &CohortView::showCohort);
    connect(folds_, &QComboBox::currentIndexChanged, this, &CohortView::invalidate);
    connect(refresh_, &QPushButton::clicked, this,
            [this] { job_.isActive() ? job_.cancel() : compute(); });

    addActions(figureActions(document_.jobs(), this, tr("cohort"), [this] {
        return cohortFigure(forExport(), page(), layer_->layer());
    }));
    addAction(tr("Save statistics…"), this, [this] {
        askAndSave(document_.jobs(), this, tr("cohort-statistics"), tr("CSV table (*.csv)"),
                   [this](const auto&) { return toCsv(cohortTables(forExport())["statistics"]); });
    });

    auto* row = new QHBoxLayout;
    row->addWidget(page_);
    row->addWidget(layer_);
    row->addWidget(folds_);
    row->addWidget(refresh_);
    row->addStretch();
    row->addWidget(saveButton(actions()));
    return row;
}

void CohortView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (stale_)
        compute();
}

void CohortView::invalidate() {
    job_.cancel();
    cohort_ = {};
    problem_.clear();
    stale_ = true;
    if (isVisible())
        compute();
    else
        showCohort();
}

void CohortView::compute() {
    cohort_ = {};
    stale_ = false;
    if (document_.modelName().empty()) {
        problem_ = tr("Train or import a model to compare the cases.");
        showCohort();
        return;
    }

    problem_ = tr("Cancelled. The cases that were finished need not be computed again.");
    job_ = document_.jobs().start(
        Lane::Inference, tr("Explaining the cohort"), this,
        [project = document_.sharedProject(), model = document_.modelName(),
         runtime = document_.runtime(),
         folds =
             folds_->currentIndex() == 0 ? Folds::HeldOut : Folds::All](const Progress& progress) {
            return summariseCohort(*project, model, runtime, folds, progress);
        },
        [this](CohortSummary cohort) {
            cohort_ = std::move(cohort);
            problem_.clear();
            document_.noteModelShown(cohort_.cases | std::views::transform(&CaseSummary::id) |
                                     std::ranges::to<std::vector>());
            document_.refreshVerdicts();
            if (!document_.analysis())
                document_.refreshAnalysis();
        },
        [this](const QString& message) { problem_ = message; });

    auto* poll = new QTimer(job_.get());
    connect(poll, &QTimer::timeout, this, &CohortView::showProgress);
    poll->start(200);
    connect(job_.get(), &Job::ended, this, [this, job = job_.get()] {
        if (job_.get() == job)
            job_ = nullptr;
        showCohort();
    });
    showCohort();
}

void CohortView::showProgress() {
    refresh_->setText(job_.isActive() ? tr("Cancel") : tr("Refresh"));
    status_->setText(status());
}

QString CohortView::status() const {
    if (job_.isActive()) {
        const Job::Status job = job_.get()->status();
        return job.started ? job.activity : tr("Waiting for other jobs.");
    }
    if (!problem_.isEmpty())
        return problem_;

    QStringList sentences{describeCases(cohort_)};
    if (stale_)
        sentences.front().prepend(tr("A slide was edited since: press Refresh.") + ' ');
    if (cohort_.cases.empty())
        return sentences.front();
    if (measuresOn(cohort_, page()).empty())
        return tr("This kind of model does not give these figures.");
    sentences << describePage(cohort_, page());
    if (page() != CohortPage::InteractionMatrices && !document_.caseId().empty())
        sentences << (std::ranges::contains(cohort_.cases, document_.caseId(), &CaseSummary::id)
                          ? tr("The open case is ringed. Click a point to open another.")
                          : tr("The open case is not among them. Click a point to open its case."));
    return sentences.join(' ');
}

CohortPage CohortView::page() const {
    return static_cast<CohortPage>(page_->currentData().toInt());
}

CohortSummary CohortView::forExport() const {
    return anonymised(cohort_, Anonymiser(document_.project(), document_.exportNaming()));
}

void CohortView::listPages() {
    const QSignalBlocker quiet(page_);
    const QVariant chosen = page_->currentData();
    page_->clear();
    for (const CohortPage page : allCohortPages)
        if (!measuresOn(cohort_, page).empty())
            page_->addItem(pageTitle(page), std::to_underlying(page));
    page_->setCurrentIndex(std::max(0, page_->findData(chosen)));
}

void CohortView::showCohort() {
    if (!cohort_.cases.empty()) {
        const QSignalBlocker quiet(layer_);
        layer_->setLayerCount(cohort_.layerCount);
        listPages();
    }
    page_->setVisible(page_->count() > 0);
    std::vector<Chart> charts = cohortCharts(cohort_, page(), layer_->layer());
    for (Chart& chart : charts)
        if (auto* boxes = std::get_if<BoxChart>(&chart))
            boxes->markedId = QString::fromStdString(document_.caseId());
    for (QAction* action : actions())
        action->setEnabled(!charts.empty());
    statistics_->setVisible(!charts.empty());
    statistics_->setCohort(cohort_, measuresOn(cohort_, page()), layer_->layer());
    charts_->setCharts(std::move(charts));

    QStringList failures;
    for (const CohortSummary::Failure& failure : cohort_.failures)
        failures << QString::fromStdString(failure.id + ": " + failure.cause);
    failures_->setPlainText(failures.join('\n'));
    failures_->setVisible(!failures.isEmpty());
    showProgress();
}

void CohortView::follow(const Chart& chart, const ChartHit& hit) {
    if (const auto* boxes = std::get_if<BoxChart>(&chart)) {
        const auto& samples = boxes->groups.at(hit.series).samples.at(hit.index);
        document_.showCase((hit.id.isEmpty() ? medianCase(samples) : hit.id).toStdString());
        Q_EMIT caseOpened();
    } else if (const auto analysis = document_.analysis()) {
        const std::vector<std::string>& stains = analysis->explanation.stains;
        const auto inCase = [&](int stain) {
            return static_cast<int>(std::ranges::find(stains, cohort_.stains.at(stain)) -
                                    stains.begin());
        };
        const auto [first, second] = std::minmax({inCase(hit.series), inCase(hit.index)});
        if (second < std::ssize(stains)) {
            document_.highlightStains(StainPair{first, second});
            Q_EMIT caseOpened();
        }
    }
}

} // namespace stainscope
