#include "viz/charts/cohort_charts.h"

#include "viz/charts/axis_scale.h"
#include "viz/charts/measure_charts.h"
#include "viz/charts/paint_chart.h"
#include "viz/view/colours.h"

#include <QCoreApplication>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Cohort)
};

QString groupName(const CohortSummary& cohort, std::size_t label) {
    const std::string& name = cohort.labels[label];
    const auto count = std::ranges::count(cohort.cases, name, &CaseSummary::label);
    return Text::tr("%1 (n = %2)")
        .arg(name.empty() ? Text::tr("Unlabelled") : QString::fromStdString(name),
             QString::number(count));
}

/// Without categories yet.
BoxChart emptyBoxes(const CohortSummary& cohort, Measure measure) {
    const MeasureText text = describe(measure);
    BoxChart chart{.title = text.title, .axis = {text.axis}, .reference = text.reference};
    for (std::size_t label = 0; label < cohort.labels.size(); ++label)
        chart.groups.push_back(
            {groupName(cohort, label),
             cohort.labels[label].empty() ? QColor(Qt::gray) : classColour(static_cast<int>(label)),
             {}});
    return chart;
}

void addCategory(BoxChart& chart, const CohortSummary& cohort, const QString& name,
                 const LabelComparison& comparison) {
    const double p = comparison.adjustedP;
    chart.categories << name;
    // Spaces that do not break keep the note on one line.
    chart.notes << (std::isnan(p) ? "" : (p < 0.001 ? "p\u00a0" : "p\u00a0=\u00a0") + formatP(p));
    for (auto&& [group, values] : std::views::zip(chart.groups, comparison.values)) {
        auto& samples = group.samples.emplace_back();
        for (const auto [source, value] : values)
            samples.push_back({value, QString::fromStdString(cohort.cases[source].id)});
    }
}

BoxChart measureBoxes(const CohortSummary& cohort, Measure measure, LayerChoice layer) {
    BoxChart chart = emptyBoxes(cohort, measure);
    chart.listsMeans = true;
    for (const LabelComparison& comparison : compareLabels(cohort, measure, layer))
        addCategory(chart, cohort, subjectLabel(measure, comparison.subject), comparison);
    return chart;
}

/// A chart for each stain with every stain as its partner, all on one scale.
std::vector<Chart> interactionBoxes(const CohortSummary& cohort, LayerChoice layer) {
    const auto comparisons = compareLabels(cohort, Measure::StainInteraction, layer);
    ValueRange range;
    for (const LabelComparison& comparison : comparisons)
        for (const LabelComparison::Value& value : comparison.values | std::views::join)
            range.add(value.value);
    range = range.padded(0.07);

    std::vector<Chart> charts;
    for (const std::string& stain : cohort.stains) {
        BoxChart chart = emptyBoxes(cohort, Measure::StainInteraction);
        chart.title = Text::tr("%1 with each stain").arg(QString::fromStdString(stain));
        if (range.low < range.high) {
            chart.axis.min = range.low;
            chart.axis.max = range.high;
        }
        for (const LabelComparison& comparison : comparisons) {
            const Subject& pair = comparison.subject;
            if (pair.name == stain || pair.partner == stain)
                addCategory(chart, cohort,
                            QString::fromStdString(pair.name == stain ? pair.partner : pair.name),
                            comparison);
        }
        charts.emplace_back(std::move(chart));
    }
    return charts;
}

/// Each label's means on one scale, and then each label against the first.
std::vector<Chart> interactionMatrices(const CohortSummary& cohort, LayerChoice layer) {
    const auto comparisons = compareLabels(cohort, Measure::StainInteraction, layer);
    const auto matrixOf = [&](const auto& value) {
        return stainMatrix(cohort.stains, [&](const Subject& pair) {
            return value(*std::ranges::find_if(comparisons, [&](const LabelComparison& one) {
                return one.subject.name == pair.name && one.subject.partner == pair.partner;
            }));
        });
    };
    const std::vector<std::size_t> labels = comparedLabels(cohort);
    ValueRange range;
    for (const LabelComparison& comparison : comparisons)
        for (const std::size_t label : labels)
            range.add(comparison.summaries[label].mean);

    std::vector<Chart> charts;
    for (const std::size_t label : labels) {
        MatrixChart chart = matrixOf([&](const auto& one) { return one.summaries[label].mean; });
        chart.title = groupName(cohort, label);
        chart.axis = interactionScale(range);
        charts.emplace_back(std::move(chart));
    }
    for (const std::size_t label : labels | std::views::drop(1)) {
        MatrixChart chart =
            matrixOf([&](const auto& one) { return one.percentAbove(label, labels.front()); });
        chart.title = Text::tr("%1 against %2")
                          .arg(QString::fromStdString(cohort.labels[label]),
                               QString::fromStdString(cohort.labels[labels.front()]));
        chart.axis = {Text::tr("Difference (%)")};
        chart.scale = MatrixChart::Scale::Diverging;
        chart.decimals = 1;
        charts.emplace_back(std::move(chart));
    }
    return charts;
}

} // namespace

QString pageTitle(CohortPage page) {
    return std::array{Text::tr("Stain attention and entropy"), Text::tr("Stain interaction"),
                      Text::tr("Interaction matrices"), Text::tr("Layers and edges"),
                      Text::tr("Attention on nuclei")}
        .at(std::to_underlying(page));
}

std::vector<Measure> measuresOn(const CohortSummary& cohort, CohortPage page) {
    using enum Measure;
    std::vector measures{StainInteraction};
    if (page == CohortPage::Stains)
        measures = {StainAttention, StainAttentionPerShare, StainEntropy, StainEvenness};
    else if (page == CohortPage::Layers)
        measures = {LayerImportance, EdgeTypeImportance};
    else if (page == CohortPage::Nuclei)
        measures = {NucleusFocus, NucleusCount};
    std::erase_if(measures, [&](Measure measure) { return !cohort.has(measure); });
    return measures;
}

std::vector<Chart> cohortCharts(const CohortSummary& cohort, CohortPage page, LayerChoice layer) {
    std::vector<Chart> charts;
    for (const Measure measure : measuresOn(cohort, page)) {
        if (page == CohortPage::InteractionBoxes)
            return interactionBoxes(cohort, layer);
        if (page == CohortPage::InteractionMatrices)
            return interactionMatrices(cohort, layer);
        charts.emplace_back(measureBoxes(cohort, measure, layer));
    }
    return charts;
}

QString describeCases(const CohortSummary& cohort) {
    QStringList sentences;
    sentences << (cohort.folds == Folds::HeldOut
                      ? Text::tr("Cases: %1, each explained only by folds that never saw it.")
                      : Text::tr("Cases: %1, explained by all folds, also those trained on them."))
                     .arg(cohort.cases.size());
    if (!cohort.notHeldOut.empty())
        sentences << Text::tr("Left out because no fold held them out: %1.")
                         .arg(cohort.notHeldOut.size());
    if (!cohort.failures.empty())
        sentences << Text::tr("Could not be analysed: %1.").arg(cohort.failures.size());
    if (cohort.synthetic)
        sentences << syntheticNote();
    return sentences.join(' ');
}

QString describePage(const CohortSummary& cohort, CohortPage page) {
    if (page == CohortPage::InteractionMatrices)
        return Text::tr("Means over the cases of each label. A dash is a pair without edges.");
    QStringList sentences{Text::tr("Each point is a case, and boxes span the quartiles.")};
    if (const std::size_t labels = comparedLabels(cohort).size(); labels > 1)
        sentences << Text::tr("p: %1 test, adjusted within each measure (Benjamini-Hochberg).")
                         .arg(labels == 2 ? "Mann-Whitney" : "Kruskal-Wallis");
    return sentences.join(' ');
}

QString formatP(double p) {
    return p < 0.001 ? "<\u00a00.001" : formatValue(p, p < 0.1 ? 3 : 2);
}

Figure cohortFigure(const CohortSummary& cohort, CohortPage page, LayerChoice layer) {
    const std::vector<Chart> charts = cohortCharts(cohort, page, layer);
    const bool narrow = page != CohortPage::Stains && charts.size() != 4;
    const bool listsMeans =
        page != CohortPage::InteractionBoxes && page != CohortPage::InteractionMatrices;
    const QString means = listsMeans ? Text::tr("Under the boxes: mean ± SD (n).") + ' ' : "";
    return captioned(chartGrid(charts, narrow ? 3 : 2), pageTitle(page),
                     (page == CohortPage::Nuclei ? "" : layerLabel(layer) + ". ") +
                         describePage(cohort, page) + ' ' + means + describeCases(cohort));
}

} // namespace stainscope
