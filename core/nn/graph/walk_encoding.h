#pragma once

#include "core/base/progress.h"
#include "core/nn/graph/graph.h"

namespace stainscope::nn {

/// Nodes × `length`, on the CPU: the chance that a random walk from a node is back there after 1,
/// 2, … steps. Exact, so its time grows with nodes × edges; its memory grows with the nodes alone.
at::Tensor walkEncoding(const Graph& graph, int length, at::Device device,
                        const Progress& progress = {});

} // namespace stainscope::nn
