#include "ui/measure/attention_section.h"

#include "core/cohort/pseudonyms.h"
#include "ui/charts/figure_actions.h"
#include "ui/document/document.h"
#include "ui/measure/job_notice.h"
#include "ui/measure/save_csv.h"
#include "ui/measure/stain_choices.h"
#include "ui/widgets/text.h"
#include "viz/charts/chart_view.h"
#include "viz/measure/attention_dab_chart.h"

#include <QAction>
#include <QTimer>
#include <QToolButton>
#include <QVBoxLayout>

#include <utility>

namespace stainscope {

AttentionSection::AttentionSection(Document& document, const StainChoices& choices, QWidget* parent)
    : QWidget(parent), document_(document), choices_(choices), content_(new QWidget),
      chart_(new ChartView), job_(new JobNotice(document.jobs())) {
    chart_->setObjectName("attentionAgainstDab");
    content_->addActions(figureActions(document.jobs(), this, tr("attention-dab"), [this] {
        return chartFigure(anonymised(attentionDabChart(stains_, choices_.thresholds()),
                                      Anonymiser(document_.project(), document_.exportNaming())));
    }));
    content_->addAction(tr("Save table…"), this, &AttentionSection::saveTable);
    content_->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* footer = new QHBoxLayout;
    footer->addWidget(paragraph(tr("ρ is Spearman's rank correlation. Patches that pooling dropped "
                                   "are left out. Click a point to see its tissue."),
                                TextRole::Faint),
                      1);
    footer->addWidget(saveButton(content_->actions()), 0, Qt::AlignTop);
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->addWidget(chart_);
    column->addLayout(footer);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins({});
    outer->addWidget(job_);
    outer->addWidget(content_);

    connect(chart_, &ChartView::clicked, this, [this](const ChartHit& hit) {
        document_.revealNode(stains_.at(hit.series).nodes.at(hit.index));
    });
    connect(job_, &JobNotice::retryRequested, this, &AttentionSection::compare);
    connect(&document, &Document::analysisChanged, this, &AttentionSection::compareAgain);
    connect(&document, &Document::slidesChanged, this, &AttentionSection::compareAgain);
    connect(&document, &Document::selectedNodeChanged, this, &AttentionSection::plot);
    // Thousands of points take longer than a frame, so they wait for the slider to rest.
    auto* rest = new QTimer(this);
    rest->setSingleShot(true);
    rest->setInterval(60);
    rest->callOnTimeout(this, &AttentionSection::plot);
    connect(&choices, &StainChoices::thresholdsChanged, rest, qOverload<>(&QTimer::start));
    compareAgain();
}

void AttentionSection::showEvent(QShowEvent* /*event*/) {
    compare();
}

void AttentionSection::compareAgain() {
    job_->clear();
    stains_.clear();
    plot();
    compare();
}

void AttentionSection::compare() {
    const CaseSlides& slides = document_.slides();
    if (!isVisible() || job_->hasStarted() || !document_.analysis() || !slides.isPrepared())
        return;
    job_->start(
        tr("Comparing attention with DAB"),
        [project = document_.sharedProject(), slides,
         analysis = document_.analysis()](const Progress& progress) {
            return compareAttentionWithDab(*project, slides, *analysis, progress);
        },
        [this](std::vector<AttentionAndDab> stains) {
            stains_ = std::move(stains);
            plot();
        });
}

void AttentionSection::plot() {
    content_->setVisible(!stains_.empty());
    chart_->setChart(attentionDabChart(stains_, choices_.thresholds(), document_.selectedNode()));
}

void AttentionSection::saveTable() {
    saveCsv(document_, this, tr("attention-dab"),
            attentionDabTable(stains_, *document_.analysis(), choices_.thresholds()));
}

} // namespace stainscope
