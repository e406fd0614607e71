#pragma once

#include "core/nn/graph/case_graph.h"

#include <cstdint>
#include <span>
#include <vector>

namespace stainscope::nn {

/// Some cases as one graph with no edge between them. Each has at least one node.
struct Batch {
    /// Nodes × features, and nodes × walk length, on the network's device.
    at::Tensor features;
    at::Tensor walk;
    Graph graph;

    /// By case.
    std::vector<std::int64_t> nodeCounts;
    /// Rising.
    std::vector<std::int32_t> caseOfNode;
    /// An index into Task::stains. Other stains are numbered on from there, below `stainCount`.
    std::vector<std::int32_t> stainOfNode;
    std::int32_t stainCount = 0;

    /// See CaseNuclei.
    at::Tensor pixels;
    at::Tensor likeness;
};

Batch makeBatch(std::span<const CaseGraph> cases, const Task& task, at::Device device);

/// Only `nodes`, which rise and include one of each case. They keep their walk encoding.
Batch subset(const Batch& batch, const std::vector<std::int32_t>& nodes);

} // namespace stainscope::nn
