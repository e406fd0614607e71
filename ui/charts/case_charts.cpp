#include "ui/charts/case_charts.h"

#include "ui/charts/figure_actions.h"
#include "ui/charts/layer_box.h"
#include "ui/document/document.h"
#include "ui/widgets/text.h"
#include "viz/charts/chart_view.h"
#include "viz/charts/measure_charts.h"

#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stainscope {
namespace {

struct Topic {
    const char* title;
    std::vector<Measure> measures;
};

const std::array<Topic, 5> topics{{
    {QT_TRANSLATE_NOOP("stainscope::CaseCharts", "Attention"),
     {Measure::StainAttention, Measure::StainAttentionPerShare}},
    {QT_TRANSLATE_NOOP("stainscope::CaseCharts", "Entropy"),
     {Measure::StainEntropy, Measure::StainEvenness}},
    {QT_TRANSLATE_NOOP("stainscope::CaseCharts", "Interaction"), {Measure::StainInteraction}},
    {QT_TRANSLATE_NOOP("stainscope::CaseCharts", "Layers, edges"),
     {Measure::LayerImportance, Measure::EdgeTypeImportance}},
    {QT_TRANSLATE_NOOP("stainscope::CaseCharts", "Nuclei"),
     {Measure::NucleusFocus, Measure::NucleusCount}},
}};

} // namespace

CaseCharts::CaseCharts(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), absence_(paragraph({}, TextRole::Faint)),
      content_(new QWidget), topic_(new QComboBox), layer_(new LayerBox) {
    setAccessibleName(tr("Charts of the case"));
    topic_->setObjectName("topic");
    topic_->setAccessibleName(tr("Chart"));

    content_->addActions(figureActions(document.jobs(), this, tr("case-charts"), [this] {
        return caseChartFigure(*document_.analysis(), shownMeasures(), layer_->layer());
    }));
    content_->setContextMenuPolicy(Qt::ActionsContextMenu);

    auto* choices = new QHBoxLayout;
    choices->addWidget(topic_, 1);
    choices->addWidget(layer_, 1);
    choices->addWidget(saveButton(content_->actions()));
    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->addLayout(choices);
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        panels_[i] = {new ChartView, paragraph({}, TextRole::Faint)};
        column->addWidget(panels_[i].view);
        column->addWidget(panels_[i].note);
        connect(panels_[i].view, &ChartView::clicked, this,
                [this, i](const ChartHit& hit) { follow(shownMeasures().at(i), hit); });
    }
    column->addStretch(1);
    auto* outer = new QVBoxLayout(this);
    outer->setContentsMargins({});
    outer->addWidget(absence_);
    outer->addWidget(content_);

    connect(topic_, &QComboBox::currentIndexChanged, this, &CaseCharts::showCharts);
    connect(layer_, &QComboBox::currentIndexChanged, this, [this] {
        if (const LayerChoice layer = layer_->layer())
            document_.setLayer(static_cast<int>(*layer));
        showCharts();
    });
    connect(&document, &Document::analysisChanged, this, &CaseCharts::showAnalysis);
    connect(&document, &Document::highlightedStainsChanged, this, &CaseCharts::showCharts);
    connect(&document, &Document::layerChanged, this,
            [this] { layer_->setLayer(document_.layer()); });
    showAnalysis();
}

void CaseCharts::showAnalysis() {
    const auto analysis = document_.analysis();
    measures_ = analysis ? CaseMeasures::of(analysis->explanation) : CaseMeasures();
    const bool hasAny =
        std::ranges::any_of(allMeasures, [&](Measure measure) { return measures_.has(measure); });
    content_->setVisible(hasAny);
    showText(absence_, analysis && !hasAny ? tr("This kind of model gives no charts.") : QString());
    // The choices outlast the gap between one case's analysis and the next.
    if (!hasAny)
        return;

    const QSignalBlocker quietTopic(topic_);
    const QSignalBlocker quietLayer(layer_);
    const QVariant chosen = topic_->currentData();
    topic_->clear();
    for (int i = 0; i < std::ssize(topics); ++i)
        if (std::ranges::any_of(topics[i].measures, [&](Measure m) { return measures_.has(m); }))
            topic_->addItem(tr(topics[i].title), i);
    topic_->setCurrentIndex(std::max(0, topic_->findData(chosen)));
    layer_->setLayerCount(measures_.layers.size());
    if (layer_->layer())
        layer_->setLayer(document_.layer());
    showCharts();
}

std::vector<Measure> CaseCharts::shownMeasures() const {
    std::vector<Measure> shown = topics.at(topic_->currentData().toInt()).measures;
    std::erase_if(shown, [&](Measure measure) { return !measures_.has(measure); });
    return shown;
}

void CaseCharts::showCharts() {
    const std::vector<Measure> shown = shownMeasures();
    for (std::size_t i = 0; i < panels_.size(); ++i) {
        panels_[i].view->setVisible(i < shown.size());
        panels_[i].note->setVisible(i < shown.size());
        if (i >= shown.size())
            continue;
        Chart chart = caseChart(measures_, shown[i], layer_->layer());
        QString note = describe(shown[i]).note;
        if (auto* matrix = std::get_if<MatrixChart>(&chart)) {
            if (const auto pair = document_.highlightedStains())
                matrix->marked = {{pair->first, pair->second}, {pair->second, pair->first}};
            note += ' ' + tr("Click a cell to see them.");
        }
        panels_[i].view->setChart(std::move(chart));
        panels_[i].note->setText(note);
    }
}

void CaseCharts::follow(Measure measure, const ChartHit& hit) {
    if (measure == Measure::StainInteraction) {
        const StainPair pair{std::min(hit.series, hit.index), std::max(hit.series, hit.index)};
        document_.highlightStains(document_.highlightedStains() == pair ? std::nullopt
                                                                        : std::optional(pair));
    } else if (measure == Measure::LayerImportance) {
        layer_->setLayer(hit.index);
    } else if (measure == Measure::NucleusFocus) {
        revealHighestPatch(hit.series);
    } else if (measure != Measure::EdgeTypeImportance) {
        revealHighestPatch(hit.index);
    }
}

void CaseCharts::revealHighestPatch(int stain) {
    const auto analysis = document_.analysis();
    const Explanation& explanation = analysis->explanation;
    const LayerChoice layer = layer_->layer();
    const auto& scores = layer ? explanation.layers.at(*layer).score : explanation.attention;
    std::optional<std::size_t> highest;
    for (std::size_t node = 0; node < scores.size(); ++node)
        if (explanation.nodeStain[node] == stain && !std::isnan(scores[node]) &&
            (!highest || scores[node] > scores[*highest]))
            highest = node;
    if (highest)
        document_.revealNode(*highest);
}

} // namespace stainscope
