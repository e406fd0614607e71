#include "core/pipeline/patch_facts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace stainscope {

namespace {

/// Orders nodes from the highest value down.
auto rankingKey(std::span<const float> values) {
    return [values](std::size_t node) { return std::pair(-values[node], node); };
}

} // namespace

std::optional<Rank> rankOf(std::span<const float> values, std::size_t node) {
    if (std::isnan(values[node]))
        return std::nullopt;
    const auto key = rankingKey(values);
    Rank rank{.place = 1};
    for (std::size_t other = 0; other < values.size(); ++other) {
        if (!std::isnan(values[other])) {
            ++rank.among;
            rank.place += key(other) < key(node) ? 1 : 0;
        }
    }
    return rank;
}

std::vector<std::size_t> extremeNodes(std::span<const float> values, End end, std::size_t count) {
    std::vector<std::size_t> scored;
    for (std::size_t node = 0; node < values.size(); ++node) {
        if (!std::isnan(values[node]))
            scored.push_back(node);
    }
    std::vector<std::size_t> extremes(std::min(count, scored.size()));
    if (end == End::Highest)
        std::ranges::partial_sort_copy(scored, extremes, {}, rankingKey(values),
                                       rankingKey(values));
    else
        std::ranges::partial_sort_copy(scored, extremes, std::greater(), rankingKey(values),
                                       rankingKey(values));
    return extremes;
}

std::optional<std::size_t> droppingLayer(const FoldExplanation& fold, std::size_t node) {
    for (std::size_t layer = 0; layer < fold.layers.size(); ++layer) {
        if (!std::ranges::contains(fold.layers[layer].keptNodes, static_cast<std::int32_t>(node)))
            return layer;
    }
    return std::nullopt;
}

std::vector<Neighbour> neighboursOf(std::span<const Edge> edges, const LayerGraph& layer,
                                    std::size_t node) {
    const auto incoming =
        std::ranges::equal_range(layer.edges, static_cast<std::int32_t>(node), {},
                                 [edges](std::int32_t edge) { return edges[edge].target; });
    std::vector<Neighbour> neighbours;
    for (auto edge = incoming.begin(); edge != incoming.end(); ++edge) {
        neighbours.push_back({static_cast<std::size_t>(edges[*edge].source), edges[*edge].type,
                              layer.attention.at(edge - layer.edges.begin())});
    }
    std::ranges::stable_sort(neighbours, std::greater(), &Neighbour::attention);
    return neighbours;
}

bool hasNeighbourGraph(const Explanation& explanation) {
    return explanation.ofNuclei && explanation.edges.size() > explanation.attention.size();
}

float meanCoefficient(const Explanation& explanation, std::size_t edge) {
    float sum = 0;
    for (const FoldExplanation& fold : explanation.folds)
        sum += fold.layers.at(0).attention.at(edge);
    return sum / static_cast<float>(explanation.folds.size());
}

float largestCoefficient(const Explanation& explanation) {
    float largest = 0;
    for (std::size_t edge = 0; edge < explanation.edges.size(); ++edge)
        largest = std::max(largest, std::abs(meanCoefficient(explanation, edge)));
    return largest;
}

std::vector<Neighbour> neighboursOfNucleus(const Explanation& explanation, std::size_t node) {
    const std::vector<Edge>& edges = explanation.edges;
    std::vector<Neighbour> neighbours;
    for (const Edge& edge :
         std::ranges::equal_range(edges, static_cast<std::int32_t>(node), {}, &Edge::target))
        neighbours.push_back({static_cast<std::size_t>(edge.source), edge.type,
                              meanCoefficient(explanation, &edge - edges.data())});
    std::ranges::stable_sort(neighbours, std::greater(), &Neighbour::attention);
    return neighbours;
}

} // namespace stainscope
