#pragma once

#include "core/nn/models/batch.h"
#include "core/nn/random.h"

#include <cstdint>
#include <vector>

namespace stainscope::nn {

/// A case's nuclei, each with an edge from itself and from the neighbours that the architecture
/// gives it on its slide. Throws an Error unless there are nuclei, cut as the settings say.
CaseGraph nucleusGraph(const CaseFeatures& features, const Settings& settings, const Task& task);

/// At most `count` nodes of each case, rising. They are drawn in clumps, so that most keep their
/// neighbours.
std::vector<std::int32_t> drawClumps(const Batch& batch, std::int64_t count, Random& random);

} // namespace stainscope::nn
