#pragma once

#include "core/base/progress.h"
#include "core/nn/case_features.h"
#include "core/nn/graph/graph.h"
#include "core/nn/settings.h"

#include <string>
#include <vector>

namespace stainscope::nn {

/// A case's patches, without their places.
struct CaseNodes {
    /// Nodes × width, on the CPU.
    at::Tensor features;
    /// Those that have patches, in the order of the slides.
    std::vector<std::string> stains;
    /// By node: an index into `stains`.
    std::vector<std::int32_t> stainOfNode;
};

/// Nothing here is learnt, so all the folds of a model share it.
struct CaseEdges {
    /// Every node has one edge to itself.
    Graph graph;
    /// By edge: an EdgeType.
    at::Tensor types;
    /// Nodes × GraphSettings::walkLength.
    at::Tensor walk;
};

/// Undefined unless the nodes are nuclei.
struct CaseNuclei {
    /// A row of bytes for each node, on the CPU.
    at::Tensor pixels;
    /// For the Siamese net, int64 rows of a nucleus, its nearest neighbour, and one farther off.
    at::Tensor triples;
    /// By edge: what one fold's Siamese net makes of it, if that is known.
    at::Tensor likeness;
};

struct CaseGraph {
    CaseNodes nodes;
    CaseEdges edges;
    CaseNuclei nuclei;
};

/// Throws an Error unless there are patches, each with `featureWidth` finite features.
CaseNodes gatherNodes(const CaseFeatures& features, int featureWidth);

CaseEdges linkNodes(const CaseFeatures& features, const CaseNodes& nodes,
                    const GraphSettings& settings, at::Device device,
                    const Progress& progress = {});

} // namespace stainscope::nn
