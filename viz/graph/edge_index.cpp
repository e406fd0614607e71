#include "viz/graph/edge_index.h"

#include <algorithm>
#include <numeric>

namespace stainscope {

EdgeIndex::EdgeIndex(std::vector<WeightedEdge> edges, std::size_t nodeCount)
    : edges_(std::move(edges)), starts_(nodeCount + 1), strongest_(nodeCount) {
    for (const WeightedEdge& edge : edges_)
        ++starts_[edge.target + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t node = 0; node < nodeCount; ++node) {
        const std::span own(edges_.data() + starts_[node], edges_.data() + starts_[node + 1]);
        std::ranges::sort(own, std::greater(), &WeightedEdge::attention);
        strongest_[node] = own.empty() ? 0 : own.front().attention;
    }
}

std::size_t EdgeIndex::countInto(std::span<const std::int32_t> targets) const {
    std::size_t count = 0;
    if (!edges_.empty())
        for (const std::int32_t node : targets)
            count += starts_[node + 1] - starts_[node];
    return count;
}

bool EdgeIndex::offer(std::span<const std::int32_t> targets,
                      const std::function<bool(const WeightedEdge&)>& take) const {
    if (edges_.empty())
        return true;
    // Each target's next edge, by attention and position.
    std::vector<std::pair<float, std::uint32_t>> heap;
    heap.reserve(targets.size());
    for (const std::int32_t node : targets)
        if (starts_[node] < starts_[node + 1])
            heap.emplace_back(strongest_[node], starts_[node]);
    std::ranges::make_heap(heap);
    while (!heap.empty()) {
        std::ranges::pop_heap(heap);
        const std::uint32_t index = heap.back().second;
        heap.pop_back();
        if (!take(edges_[index]))
            return false;
        if (index + 1 < starts_[edges_[index].target + 1]) {
            heap.emplace_back(edges_[index + 1].attention, index + 1);
            std::ranges::push_heap(heap);
        }
    }
    return true;
}

} // namespace stainscope
