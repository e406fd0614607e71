#pragma once

#include "core/pipeline/measure/attention_dab.h"
#include "viz/charts/chart.h"

#include <optional>
#include <span>

namespace stainscope {

class Anonymiser;

/// A group for each of `stains`, with a point for each of its nodes.
ScatterChart attentionDabChart(std::span<const AttentionAndDab> stains,
                               const DabThresholds& thresholds,
                               std::optional<std::size_t> markedNode = {});

/// Fit for export.
ScatterChart anonymised(ScatterChart chart, const Anonymiser& anonymiser);

} // namespace stainscope
