#pragma once

#include "core/base/progress.h"
#include "core/nn/graph/graph.h"

namespace stainscope::nn {

/// Nodes × `length`, on the CPU: the chance that a random walk from a node is back there after 1,
/// 2, … steps. Its memory grows with the nodes alone.
at::Tensor walkEncoding(const Graph& graph, int length, at::Device device,
                        const Progress& progress = {}, Effort effort = Effort::Exact);

} // namespace stainscope::nn
