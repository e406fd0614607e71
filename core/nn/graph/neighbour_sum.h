#pragma once

#include "core/nn/graph/graph.h"

namespace stainscope::nn {

/// Row i is the sum of the rows of `values` over the edges into i. Differentiable, on any device,
/// and nothing is made that has a row for each edge.
at::Tensor sumOverNeighbours(const at::Tensor& values, const Graph& graph);

} // namespace stainscope::nn
