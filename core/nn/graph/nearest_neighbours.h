#pragma once

#include "core/base/progress.h"
#include "core/nn/graph/graph.h"

namespace stainscope::nn {

/// Edges from each row of `features` to the `count` rows nearest to it, of which it is always one.
/// Ties go to the lower row. Distances are computed where `features` is.
Graph nearestNeighbours(const at::Tensor& features, int count, const Progress& progress = {},
                        Effort effort = Effort::Exact);

} // namespace stainscope::nn
