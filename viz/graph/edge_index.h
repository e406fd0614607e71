#pragma once

#include "core/nn/explanation.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace stainscope {

struct WeightedEdge : Edge {
    /// β × the number of edges into the target: 1 is an even share. By β alone, the strongest
    /// edges would be those of the patches with fewest neighbours, at the rim of the tissue.
    float attention = 0;
};

/// Finds the strongest edges into a set of nodes without looking at the others, so that the cost of
/// a frame follows what is drawn and not what is loaded.
class EdgeIndex {
public:
    EdgeIndex() = default;
    /// `edges` are sorted by target.
    EdgeIndex(std::vector<WeightedEdge> edges, std::size_t nodeCount);

    [[nodiscard]] std::size_t size() const { return edges_.size(); }
    [[nodiscard]] std::size_t countInto(std::span<const std::int32_t> targets) const;

    /// Offers the edges into `targets`, strongest first, for as long as `take` returns true.
    /// Tells whether it took them all.
    bool offer(std::span<const std::int32_t> targets,
               const std::function<bool(const WeightedEdge&)>& take) const;

private:
    /// By target, then strongest first.
    std::vector<WeightedEdge> edges_;
    /// By node, and one more.
    std::vector<std::uint32_t> starts_;
    /// By node: the attention of its first edge. A frame reads this for every node in view.
    std::vector<float> strongest_;
};

} // namespace stainscope
