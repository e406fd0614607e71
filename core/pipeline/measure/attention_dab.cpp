#include "core/pipeline/measure/attention_dab.h"

#include "core/pipeline/measure/dab_pixels.h"
#include "core/pipeline/measure/measurable.h"
#include "core/stats/correlation.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

AttentionAndDab compareOn(const Project& project, const CaseSlide& own, std::size_t slide,
                          const Analysis& analysis, const Progress& progress) {
    const PatchGrid& grid = analysis.patches.grids[slide];
    const std::size_t firstNode = analysis.patches.firstNode(slide);
    const std::vector<float>& attention = analysis.explanation.attention;

    std::vector<std::size_t> scored;
    for (std::size_t patch = 0; patch < grid.corners.size(); ++patch)
        if (!std::isnan(attention[firstNode + patch]))
            scored.push_back(patch);
    const std::size_t count = std::min(scored.size(), mostComparedPatches);
    const auto taken = [&](std::size_t index) { return scored[index * scored.size() / count]; };
    std::vector<SlideRect> areas;
    for (std::size_t index = 0; index < count; ++index)
        areas.push_back(grid.patch(taken(index)));

    progress.report(0, std::format("Measuring DAB on {}", own.entry.stain));
    const auto tallies = dabOfPatches(project, own, areas, progress);
    AttentionAndDab result{
        .slide = slide, .stain = own.entry.stain, .patchCount = grid.corners.size()};
    for (std::size_t index = 0; index < count; ++index) {
        if (tallies[index].total() == 0)
            continue;
        result.nodes.push_back(firstNode + taken(index));
        result.attention.push_back(attention[result.nodes.back()]);
        result.pixels.push_back(tallies[index]);
    }
    return result;
}

} // namespace

std::vector<double> AttentionAndDab::shares(double threshold) const {
    return pixels |
           std::views::transform([&](const auto& tally) { return tally.shareFrom(threshold); }) |
           std::ranges::to<std::vector>();
}

double AttentionAndDab::correlation(double threshold) const {
    return rankCorrelation(attention, shares(threshold));
}

std::vector<AttentionAndDab> compareAttentionWithDab(const Project& project,
                                                     const CaseSlides& slides,
                                                     const Analysis& analysis,
                                                     const Progress& progress) {
    std::vector<AttentionAndDab> stains;
    if (analysis.explanation.attention.empty())
        return stains;
    const std::size_t count = std::min(slides.slides.size(), analysis.patches.grids.size());
    for (std::size_t slide = 0; slide < count; ++slide) {
        const CaseSlide& own = slides.slides[slide];
        if (!hasDab(own.entry.stain) || !whyUnmeasurable(own).empty())
            continue;
        AttentionAndDab stain =
            compareOn(project, own, slide, analysis, progress.step(slide, count));
        if (!stain.nodes.empty())
            stains.push_back(std::move(stain));
    }
    return stains;
}

ResultTable correlationTable(const std::string& caseId, std::span<const AttentionAndDab> stains,
                             const DabThresholds& thresholds) {
    ResultTable table{.header = {"case", "stain", "threshold", "patches", "compared", "spearman"}};
    for (const AttentionAndDab& stain : stains) {
        const double threshold = thresholds.of(stain.stain);
        table.rows.push_back({caseId, stain.stain, threshold, static_cast<double>(stain.patchCount),
                              static_cast<double>(stain.nodes.size()),
                              stain.correlation(threshold)});
    }
    return table;
}

ResultTable attentionDabTable(std::span<const AttentionAndDab> stains, const Analysis& analysis,
                              const DabThresholds& thresholds) {
    ResultTable table{
        .header = {"case", "stain", "threshold", "x", "y", "attention", "area_share"}};
    for (const AttentionAndDab& stain : stains) {
        const double threshold = thresholds.of(stain.stain);
        const std::size_t firstNode = analysis.patches.firstNode(stain.slide);
        for (const auto& [node, attention, pixels] :
             std::views::zip(stain.nodes, stain.attention, stain.pixels)) {
            const auto [x, y] = analysis.patches.grids[stain.slide].corners[node - firstNode];
            table.rows.push_back({analysis.caseId, stain.stain, threshold, x, y, attention,
                                  pixels.shareFrom(threshold)});
        }
    }
    return table;
}

} // namespace stainscope
