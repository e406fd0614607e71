#pragma once

#include "core/nn/layers/basic_layers.h"

#include <cstdint>
#include <span>
#include <vector>

namespace stainscope::nn {

/// The raw score of self-attention graph pooling (Lee et al., 2019), from a node and from those
/// with an edge into it.
class NodeScore : public Layer {
public:
    enum class Neighbours { Summed, Averaged };

    NodeScore(std::int64_t width, Neighbours neighbours);
    /// Nodes × 1.
    at::Tensor forward(const at::Tensor& h, const Graph& graph) const;

    /// Sets the weights so that a node scores by how strongly it activates. At a `strength` of 1,
    /// typical nodes pass a logistic gate at about 0.4 and unusual ones near 1; at 0 all are equal.
    void favourSalientNodes(double strength);

private:
    Neighbours neighbours_;
    /// A row for the neighbours, then one for the node.
    at::Tensor weight_;
    at::Tensor bias_;
};

/// In each case, the ⌈ratio · n⌉ nodes that score highest, ties going to the lower node. Both
/// `caseOfNode` and the result rise.
std::vector<std::int32_t> highestScoring(const at::Tensor& scores,
                                         std::span<const std::int32_t> caseOfNode, double ratio);

} // namespace stainscope::nn
