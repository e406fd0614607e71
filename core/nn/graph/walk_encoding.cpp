#include "core/nn/graph/walk_encoding.h"

#include "core/nn/graph/neighbour_sum.h"
#include "core/nn/tensors.h"

#include <ATen/ops/bincount.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <array>
#include <random>

namespace stainscope::nn {
namespace {

constexpr std::int32_t sharedWalks = 1024;

/// The walks that are followed. Where several nodes share one, each starts with a weight of 1 or
/// −1, so that what strays over from the others tends to cancel (Bekas et al., 2007).
struct Walks {
    std::vector<std::int32_t> ofNode;
    std::vector<float> signs;
};

Walks oneForEachNode(const Graph& graph) {
    return {countTo(graph.nodeCount()), std::vector(graph.nodeCount(), 1.F)};
}

/// The nodes with an edge into one. Of a hub's thousands, each brings it little.
class FirstSources {
public:
    explicit FirstSources(const Graph& graph)
        : firstEdge_(elementsOf<const std::int32_t>(graph.firstEdge)),
          sources_(elementsOf<const std::int32_t>(graph.sources)) {}

    std::span<const std::int32_t> operator()(std::int32_t node) const {
        return sources_.subspan(firstEdge_[node],
                                std::min(firstEdge_[node + 1] - firstEdge_[node], 64));
    }

private:
    std::span<const std::int32_t> firstEdge_;
    std::span<const std::int32_t> sources_;
};

/// Nodes that are within two steps of each other get different walks, where there are enough.
Walks sharedBetweenFarNodes(const Graph& graph) {
    const Graph turned = reversed(graph).graph;
    const std::array directions{FirstSources(graph), FirstSources(turned)};
    Walks walks{.ofNode = std::vector(graph.nodeCount(), sharedWalks)};
    std::vector<std::int32_t> lastBarredFor(sharedWalks + 1, -1);
    std::mt19937 random(1);
    for (std::int32_t node = 0; node < graph.nodeCount(); ++node) {
        // Every node has an edge to itself, so these include the nodes one step away.
        for (const FirstSources& around : directions)
            for (const std::int32_t near : around(node))
                for (const std::int32_t farther : around(near))
                    lastBarredFor[walks.ofNode[farther]] = node;
        auto walk = static_cast<std::int32_t>(random() % sharedWalks);
        for (int tries = 0; tries < sharedWalks && lastBarredFor[walk] == node; ++tries)
            walk = (walk + 1) % sharedWalks;
        walks.ofNode[node] = walk;
        walks.signs.push_back(random() % 2 == 0 ? 1 : -1);
    }
    return walks;
}

} // namespace

at::Tensor walkEncoding(const Graph& graph, int length, at::Device device, const Progress& progress,
                        Effort effort) {
    const std::int64_t nodes = graph.nodeCount();
    if (length == 0)
        return at::empty({nodes, 0}, at::kFloat);
    const Walks walks =
        effort == Effort::Exact ? oneForEachNode(graph) : sharedBetweenFarNodes(graph);
    const std::int64_t count = std::ranges::max(walks.ofNode) + 1;
    const at::Tensor walkOfNode = toTensor(walks.ofNode).to(device, at::kLong);
    const at::Tensor signs = toTensor(walks.signs, device);

    // So many walks at once that a CPU's cache holds them, or that a GPU is busy.
    const std::int64_t walksAtOnce = device.is_cpu() ? 64 : 1024;
    const Graph onDevice{graph.firstEdge.to(device), graph.sources.to(device)};
    const at::Tensor stepChance =
        at::bincount(onDevice.sources, {}, nodes).to(at::kFloat).reciprocal().unsqueeze(1);

    const at::Tensor byStep = at::empty({length, nodes}, signs.options());
    for (std::int64_t first = 0; first < count; first += walksAtOnce) {
        progress.report(static_cast<double>(first) / static_cast<double>(count));
        // Column w says where walk first + w is.
        at::Tensor chances =
            at::zeros({nodes, std::min(walksAtOnce, count - first)}, signs.options());
        const at::Tensor starters =
            ((walkOfNode >= first) & (walkOfNode < first + walksAtOnce)).nonzero().flatten();
        const at::Tensor homes = starters * chances.size(1) + walkOfNode.take(starters) - first;
        chances.put_(homes, signs.take(starters));
        for (int step = 0; step < length; ++step) {
            chances = sumOverNeighbours(chances.mul_(stepChance), onDevice);
            byStep[step].put_(starters, chances.take(homes));
        }
    }
    return byStep.mul_(signs).clamp_min_(0).t().contiguous().cpu();
}

} // namespace stainscope::nn
