#include "viz/graph/shown_graph.h"

#include <algorithm>
#include <ranges>

namespace stainscope {
namespace {

void addNodes(ShownGraph& graph, const CasePatches& patches, const FoldExplanation& fold) {
    const std::size_t layer = graph.choice.layer;
    for (const auto& [slide, grid] : std::views::enumerate(patches.grids)) {
        graph.patchSides.push_back(grid.side);
        for (std::size_t patch = 0; patch < grid.corners.size(); ++patch)
            graph.nodes.push_back(
                {grid.patch(patch).centre(), static_cast<std::uint32_t>(slide), layer == 0});
    }
    if (layer > 0)
        for (const std::int32_t node : fold.layers[layer - 1].keptNodes)
            graph.nodes[node].entersLayer = true;
    for (const std::int32_t node : fold.layers[layer].keptNodes)
        graph.nodes[node].isKept = true;

    graph.entering.resize(patches.grids.size());
    for (const auto& [index, node] : std::views::enumerate(graph.nodes)) {
        if (node.entersLayer)
            graph.entering[node.slide].push_back(static_cast<std::int32_t>(index));
        graph.enteringCount += node.entersLayer;
        graph.keptCount += node.isKept;
    }
}

float thresholdFor(const std::vector<WeightedEdge>& edges, double strongestShare) {
    if (edges.empty() || strongestShare >= 1)
        return 0;
    auto values =
        edges | std::views::transform(&WeightedEdge::attention) | std::ranges::to<std::vector>();
    const auto count = std::lround(strongestShare * static_cast<double>(values.size()));
    const auto last = values.begin() + std::max(count, 1L) - 1;
    std::ranges::nth_element(values, last, std::greater());
    return *last;
}

bool isPicked(const Edge& edge, const ShownGraph& graph, const Explanation& explanation) {
    if (const auto& stains = graph.choice.stains)
        return graph.nodes[edge.source].isKept && graph.nodes[edge.target].isKept &&
               std::minmax(explanation.nodeStain[edge.source],
                           explanation.nodeStain[edge.target]) ==
                   std::minmax(stains->first, stains->second);
    const std::optional<std::size_t>& node = graph.choice.node;
    return node && (std::cmp_equal(*node, edge.source) || std::cmp_equal(*node, edge.target));
}

} // namespace

std::size_t graphLayerCount(const Explanation& explanation, std::size_t fold) {
    return fold < explanation.folds.size() && !explanation.edges.empty() && !explanation.ofNuclei
               ? explanation.folds[fold].layers.size()
               : 0;
}

ShownGraph showGraph(const Analysis& analysis, const GraphChoice& choice) {
    const Explanation& explanation = analysis.explanation;
    const LayerGraph& layer = explanation.folds.at(choice.fold).layers.at(choice.layer);
    ShownGraph graph{.choice = choice};
    addNodes(graph, analysis.patches, explanation.folds[choice.fold]);

    std::vector<float> degrees(graph.nodes.size());
    for (const std::int32_t index : layer.edges)
        ++degrees[explanation.edges[index].target];
    std::vector<WeightedEdge> edges;
    for (const auto& [index, attention] : std::views::zip(layer.edges, layer.attention))
        if (const Edge& edge = explanation.edges[index];
            edge.source != edge.target && choice.types[std::to_underlying(edge.type)])
            edges.push_back({edge, attention * degrees[edge.target]});
    graph.edgeCount = edges.size();
    graph.leastAttention = thresholdFor(edges, choice.strongestShare);

    // Picked or not, then within a slide or between two.
    std::array<std::array<std::vector<WeightedEdge>, 2>, 2> sorted;
    for (const WeightedEdge& edge : edges) {
        const bool picked = isPicked(edge, graph, explanation);
        const bool crosses = graph.nodes[edge.source].slide != graph.nodes[edge.target].slide;
        if (edge.attention >= graph.leastAttention || (picked && !choice.stains))
            sorted[picked][crosses].push_back(edge);
    }
    const auto indexed = [&](std::array<std::vector<WeightedEdge>, 2>& lists) {
        return ShownGraph::Edges{{std::move(lists[0]), graph.nodes.size()},
                                 {std::move(lists[1]), graph.nodes.size()}};
    };
    graph.others = indexed(sorted[0]);
    graph.picked = indexed(sorted[1]);
    return graph;
}

} // namespace stainscope
