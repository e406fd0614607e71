#include "core/nn/graph/graph.h"

#include "core/nn/tensors.h"

#include <ATen/ops/repeat_interleave.h>

#include <numeric>

namespace stainscope::nn {

at::Tensor Graph::targets() const {
    return at::repeat_interleave(inDegrees());
}

DerivedGraph reversed(const Graph& graph) {
    const auto firstEdge = elementsOf<const std::int32_t>(graph.firstEdge);
    const auto sources = elementsOf<const std::int32_t>(graph.sources);
    std::vector<std::int32_t> next(firstEdge.size());
    for (const std::int32_t source : sources)
        ++next[source + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());

    DerivedGraph result{{toTensor(next), at::empty({graph.edgeCount()}, at::kInt)},
                        std::vector<std::int32_t>(sources.size())};
    const auto newSources = elementsOf<std::int32_t>(result.graph.sources);
    for (std::int32_t target = 0; target + 1 < std::ssize(firstEdge); ++target)
        for (std::int32_t edge = firstEdge[target]; edge < firstEdge[target + 1]; ++edge) {
            const std::int32_t place = next[sources[edge]]++;
            newSources[place] = target;
            result.origins[place] = edge;
        }
    return result;
}

DerivedGraph induced(const Graph& graph, std::span<const std::int32_t> nodes) {
    const auto firstEdge = elementsOf<const std::int32_t>(graph.firstEdge);
    const auto sources = elementsOf<const std::int32_t>(graph.sources);
    std::vector<std::int32_t> newNumber(graph.nodeCount(), -1);
    for (std::int32_t number = 0; number < std::ssize(nodes); ++number)
        newNumber[nodes[number]] = number;

    std::vector<std::int32_t> newFirstEdge{0};
    std::vector<std::int32_t> newSources(sources.size());
    std::vector<std::int32_t> origins(sources.size());
    std::int32_t count = 0;
    for (const std::int32_t node : nodes) {
        // Which edges survive is unpredictable, so write each and count only the survivors.
        for (std::int32_t edge = firstEdge[node]; edge < firstEdge[node + 1]; ++edge) {
            const std::int32_t source = newNumber[sources[edge]];
            newSources[count] = source;
            origins[count] = edge;
            count += source >= 0 ? 1 : 0;
        }
        newFirstEdge.push_back(count);
    }
    newSources.resize(count);
    origins.resize(count);
    return {{toTensor(newFirstEdge), toTensor(newSources)}, std::move(origins)};
}

Graph disjointUnion(std::span<const Graph> graphs) {
    std::vector<std::int32_t> firstEdge{0};
    std::vector<std::int32_t> sources;
    for (const Graph& graph : graphs) {
        const auto nodesBefore = static_cast<std::int32_t>(firstEdge.size() - 1);
        const std::int32_t edgesBefore = firstEdge.back();
        for (const std::int32_t edge : elementsOf<const std::int32_t>(graph.firstEdge).subspan(1))
            firstEdge.push_back(edgesBefore + edge);
        sources.resize(firstEdge.back());
        std::ranges::transform(elementsOf<const std::int32_t>(graph.sources),
                               sources.begin() + edgesBefore,
                               [=](std::int32_t source) { return nodesBefore + source; });
    }
    return {toTensor(firstEdge), toTensor(sources)};
}

} // namespace stainscope::nn
