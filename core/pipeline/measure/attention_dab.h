#pragma once

#include "core/io/table.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/measure/dab_tally.h"
#include "core/pipeline/measure/dab_thresholds.h"

#include <span>
#include <string>
#include <vector>

namespace stainscope {

/// Of a stain with more patches, this many are taken at even steps through the slide.
constexpr std::size_t mostComparedPatches = 4000;

/// A model's attention and the DAB under it, patch by patch, on one stain.
struct AttentionAndDab {
    std::size_t slide = 0;
    std::string stain;
    /// All of the slide's. Those that pooling dropped have no attention, and are not compared.
    std::size_t patchCount = 0;
    /// These three go together.
    std::vector<std::size_t> nodes;
    std::vector<double> attention;
    std::vector<DabTally<std::uint32_t>> pixels;

    /// The positive share of each patch's tissue.
    [[nodiscard]] std::vector<double> shares(double threshold) const;
    /// Spearman's ρ. NaN if attention or share never varies.
    [[nodiscard]] double correlation(double threshold) const;
};

/// For each stain that has DAB, pixels and attention. `slides` are prepared. The pixels are cached.
std::vector<AttentionAndDab> compareAttentionWithDab(const Project& project,
                                                     const CaseSlides& slides,
                                                     const Analysis& analysis,
                                                     const Progress& progress = {});

/// A row for each stain.
ResultTable correlationTable(const std::string& caseId, std::span<const AttentionAndDab> stains,
                             const DabThresholds& thresholds);
/// A row for each patch.
ResultTable attentionDabTable(std::span<const AttentionAndDab> stains, const Analysis& analysis,
                              const DabThresholds& thresholds);

} // namespace stainscope
