#pragma once

#include "core/nn/layers/graph_attention.h"

namespace stainscope::nn {

/// The weights of a GATv2 convolution, all but its last bias.
struct ConvolutionWeights {
    /// Left, then right: (2 · heads · width) × inputs.
    at::Tensor sides;
    at::Tensor sideBiases;
    at::Tensor direction;
};

/// attend() on the sides of [x ‖ extra], for a graph so large that memory matters more than time.
/// It works a head at a time, and computes the sides again rather than keep them for the backward
/// pass. Only `x` gets a gradient.
Attended attendFrugally(const at::Tensor& x, const at::Tensor& extra,
                        const ConvolutionWeights& weights, const Graph& graph);

} // namespace stainscope::nn
