#pragma once

#include "core/nn/explanation.h"
#include "core/nn/models/network.h"

#include <span>

namespace stainscope::nn {

LayerGraph layerGraph(const BlockTrace& block);

/// One fold's figures for a block, but for its importance. `whole` has its stains and edges.
LayerExplanation layerFigures(const BlockTrace& block, const LayerGraph& graph,
                              const Explanation& whole);

LayerExplanation meanOverFolds(std::span<const LayerExplanation> folds);

/// What a fold's NaN means in a mean over folds. The mean is NaN where all of them are.
enum class Absent { Zero, Skipped };

std::vector<float> meanOverFolds(std::span<const std::vector<float>> folds, Absent absent);

} // namespace stainscope::nn
