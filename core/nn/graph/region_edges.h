#pragma once

#include "core/nn/case_features.h"
#include "core/nn/graph/graph.h"

namespace stainscope::nn {

/// Edges both ways between patches whose squares touch or overlap, and from each to itself. Between
/// slides that is judged after alignment if `aligned`, and else by their places on the glass.
/// Throws an Error if the positions are not usable.
Graph regionEdges(const CaseFeatures& features, bool aligned);

} // namespace stainscope::nn
