#include "viz/measure/attention_dab_chart.h"

#include "core/cohort/pseudonyms.h"
#include "viz/charts/axis_scale.h"
#include "viz/view/colours.h"

#include <QObject>

#include <algorithm>
#include <ranges>

namespace stainscope {

ScatterChart attentionDabChart(std::span<const AttentionAndDab> stains,
                               const DabThresholds& thresholds,
                               std::optional<std::size_t> markedNode) {
    ScatterChart chart{.title = QObject::tr("Attention against DAB"),
                       .x = {.title = QObject::tr("DAB-positive area of the patch (%)"), .min = 0},
                       .y = {.title = QObject::tr("Attention")}};
    for (const AttentionAndDab& stain : stains) {
        const double threshold = thresholds.of(stain.stain);
        if (const auto found = std::ranges::find(stain.nodes, markedNode);
            found != stain.nodes.end())
            chart.marked = QPoint(found - stain.nodes.begin(), std::ssize(chart.groups));
        ScatterChart::Group& group = chart.groups.emplace_back();
        group.name = QString::fromStdString(stain.stain);
        group.colour = stainColour(stain.stain);
        group.note = QObject::tr("ρ = %1, n = %L2 of %L3, DAB ≥ %4")
                         .arg(formatValue(stain.correlation(threshold), 2))
                         .arg(stain.nodes.size())
                         .arg(stain.patchCount)
                         .arg(formatValue(threshold, 2));
        for (const auto& [share, attention] :
             std::views::zip(stain.shares(threshold), stain.attention))
            group.points.emplace_back(100 * share, attention);
    }
    return chart;
}

ScatterChart anonymised(ScatterChart chart, const Anonymiser& anonymiser) {
    for (ScatterChart::Group& group : chart.groups)
        group.name = QString::fromStdString(anonymiser.scrubbed(group.name.toStdString()));
    return chart;
}

} // namespace stainscope
