#include "viz/charts/measure_charts.h"

#include "viz/charts/paint_chart.h"
#include "viz/graph/edge_colours.h"
#include "viz/view/colours.h"

#include <QCoreApplication>

#include <algorithm>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Measure)
};

QColor colourOf(Measure measure, const Subject& subject) {
    if (measure == Measure::LayerImportance)
        return {0x7a, 0x86, 0x99};
    if (measure == Measure::EdgeTypeImportance)
        return edgeColour(edgeTypes.at(subject.index));
    return stainColour(subject.name);
}

LineChart concentrationCurves(const CaseMeasures& measures) {
    LineChart chart{.title = describe(Measure::NucleusFocus).title,
                    .x = {Text::tr("Share of nuclei, highest first"), 0, 1},
                    .y = {Text::tr("Share of attention"), 0, 1},
                    .diagonal = true};
    for (const auto& [stain, spread] : std::views::zip(measures.stains, measures.nuclei)) {
        LineChart::Line line{.name = spread.count > 0 ? QString::fromStdString(stain) : QString(),
                             .colour = stainColour(stain)};
        for (const auto& [step, held] : std::views::enumerate(spread.held))
            line.points << QPointF(static_cast<double>(step) / NucleusSpread::steps, held);
        chart.lines.push_back(std::move(line));
    }
    return chart;
}

} // namespace

MeasureText describe(Measure measure) {
    switch (measure) {
    case Measure::StainAttention:
        return {Text::tr("Stain attention"),
                Text::tr("Share of attention"),
                Text::tr("Each stain's share. More tissue earns more."),
                {}};
    case Measure::StainAttentionPerShare:
        return {Text::tr("Stain attention, size-corrected"), Text::tr("Attention ÷ patch share"),
                Text::tr("Above 1: more than its size explains."), 1};
    case Measure::StainEntropy:
        return {Text::tr("Stain entropy"),
                Text::tr("Entropy (nats)"),
                Text::tr("Spread of attention. More patches raise it."),
                {}};
    case Measure::StainEvenness:
        return {Text::tr("Stain entropy, size-corrected"), Text::tr("Entropy ÷ ln(patches)"),
                Text::tr("1 is even. Lower is more concentrated."), 1};
    case Measure::StainInteraction:
        return {Text::tr("Stain interaction"),
                Text::tr("Mean edge attention"),
                Text::tr("The mean attention on the edges between two stains."),
                {}};
    case Measure::LayerImportance:
        return {Text::tr("Layer importance"),
                Text::tr("Share of importance"),
                Text::tr("How much the verdict draws on each layer."),
                {}};
    case Measure::EdgeTypeImportance:
        return {Text::tr("Edge-type importance"),
                Text::tr("Share of edge attention"),
                Text::tr("Region edges join nearby patches, and feature edges similar ones."),
                {}};
    case Measure::NucleusFocus:
        return {Text::tr("Concentration of attention"), Text::tr("Share on the top tenth"),
                Text::tr("How much of a stain's attention its highest nuclei hold. The dashed line "
                         "is an even spread."),
                0.1};
    case Measure::NucleusCount:
        return {Text::tr("Nuclei judged"),
                Text::tr("Nuclei"),
                Text::tr("Those that the model saw, which in a large case are a sample."),
                {}};
    }
    std::unreachable();
}

QString subjectLabel(Measure measure, const Subject& subject) {
    if (measure == Measure::LayerImportance)
        return layerLabel(subject.index);
    if (measure == Measure::EdgeTypeImportance)
        return edgeTypeName(edgeTypes.at(subject.index));
    return QString::fromStdString(subject.partner.empty() ? subject.name
                                                          : subject.name + " – " + subject.partner);
}

QString layerLabel(LayerChoice layer) {
    return layer ? Text::tr("Layer %1").arg(*layer + 1) : Text::tr("Mean of layers");
}

QString syntheticNote() {
    return Text::tr("Synthetic: from generated tissue, not from patients.");
}

QString analysisNote(const Analysis& analysis) {
    QStringList sentences;
    if (analysis.seenInTraining)
        sentences << Text::tr("The case was in the model's training set.");
    if (analysis.synthetic)
        sentences << syntheticNote();
    return sentences.join(' ');
}

ChartAxis interactionScale(ValueRange range) {
    const QString title = describe(Measure::StainInteraction).axis;
    if (range.high <= 0)
        return {title};
    return {title, std::min(range.low, 0.7 * range.high), range.high};
}

MatrixChart stainMatrix(const std::vector<std::string>& stains,
                        const std::function<double(const Subject& pair)>& value) {
    MatrixChart chart{.title = describe(Measure::StainInteraction).title, .decimals = 3};
    ValueRange range;
    for (std::size_t row = 0; row < stains.size(); ++row) {
        chart.rows << QString::fromStdString(stains[row]);
        for (std::size_t column = 0; column < stains.size(); ++column) {
            const auto [first, second] = std::minmax(row, column);
            chart.values.push_back(value({stains[first], stains[second], first}));
            range.add(chart.values.back());
        }
    }
    chart.columns = chart.rows;
    chart.axis = interactionScale(range);
    return chart;
}

Chart caseChart(const CaseMeasures& measures, Measure measure, LayerChoice layer) {
    const auto value = [&](const Subject& one) { return measures.value(measure, one, layer); };
    if (measure == Measure::StainInteraction)
        return stainMatrix(measures.stains, value);
    if (measure == Measure::NucleusFocus)
        return concentrationCurves(measures);

    const MeasureText text = describe(measure);
    BarChart chart{.title = text.title, .axis = {text.axis}, .reference = text.reference};
    if (measure == Measure::StainEvenness)
        chart.decimals = 4; // It stays close to 1.
    if (measure == Measure::NucleusCount)
        chart.decimals = 0;
    for (const Subject& subject : subjectsOf(measure, measures.stains, measures.layers.size()))
        chart.bars.push_back(
            {subjectLabel(measure, subject), value(subject), colourOf(measure, subject), {}});
    return chart;
}

Figure caseChartFigure(const Analysis& analysis, std::span<const Measure> shown,
                       LayerChoice layer) {
    const CaseMeasures measures = CaseMeasures::of(analysis.explanation);
    std::vector<Chart> charts;
    for (const Measure measure : shown)
        if (measures.has(measure))
            charts.push_back(caseChart(measures, measure, layer));
    return captioned(chartGrid(charts, 2), {},
                     (measures.layers.empty() ? "" : layerLabel(layer) + ". ") +
                         analysisNote(analysis));
}

} // namespace stainscope
