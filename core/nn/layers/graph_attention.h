#pragma once

#include "core/nn/graph/graph.h"

namespace stainscope::nn {

struct Attended {
    /// Nodes × width: the mean over the heads of Σ β l.
    at::Tensor nodes;
    /// Edges × heads: β. No gradient flows through it.
    at::Tensor weights;
};

/// What attend() runs on the CPU: fused loops that make nothing as large as edges × width.
Attended attendFused(const at::Tensor& left, const at::Tensor& right, const at::Tensor& direction,
                     const Graph& graph);

/// What it runs elsewhere: Torch's operators on `chunkElements` of edges × heads × width at a time.
Attended attendInChunks(const at::Tensor& left, const at::Tensor& right,
                        const at::Tensor& direction, const Graph& graph,
                        std::int64_t chunkElements = std::int64_t{1} << 24);

constexpr float leakySlope = 0.2F;

/// GATv2's message passing. `left` and `right` are nodes × (heads · width), and `direction` is
/// heads × width. For an edge j→i, β is the softmax, over the edges into i, of
/// direction · LeakyReLU(left[j] + right[i]). Every node needs an edge into it.
inline Attended attend(const at::Tensor& left, const at::Tensor& right, const at::Tensor& direction,
                       const Graph& graph) {
    return left.is_cpu() ? attendFused(left, right, direction, graph)
                         : attendInChunks(left, right, direction, graph);
}

} // namespace stainscope::nn
