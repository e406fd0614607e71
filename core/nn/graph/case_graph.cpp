#include "core/nn/graph/case_graph.h"

#include "core/base/error.h"
#include "core/nn/explanation.h"
#include "core/nn/graph/nearest_neighbours.h"
#include "core/nn/graph/region_edges.h"
#include "core/nn/graph/walk_encoding.h"
#include "core/nn/tensors.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>

#include <limits>

namespace stainscope::nn {
namespace {

Graph withoutEdges(std::int64_t nodes) {
    return {at::zeros({nodes + 1}, at::kInt), at::empty({0}, at::kInt)};
}

Graph loopsOnly(std::int64_t nodes) {
    return {at::arange(nodes + 1, at::kInt), at::arange(nodes, at::kInt)};
}

CaseEdges unite(const Graph& region, const Graph& feature) {
    const auto regionFirst = elementsOf<const std::int32_t>(region.firstEdge);
    const auto regionSources = elementsOf<const std::int32_t>(region.sources);
    const auto featureFirst = elementsOf<const std::int32_t>(feature.firstEdge);
    const auto featureSources = elementsOf<const std::int32_t>(feature.sources);
    constexpr auto none = std::numeric_limits<std::int32_t>::max();

    std::vector<std::int32_t> firstEdge{0};
    std::vector<std::int32_t> sources;
    std::vector<std::uint8_t> types;
    for (std::int32_t next = 1, r = 0, f = 0; next < std::ssize(regionFirst); ++next) {
        while (r < regionFirst[next] || f < featureFirst[next]) {
            const std::int32_t near = r < regionFirst[next] ? regionSources[r] : none;
            const std::int32_t alike = f < featureFirst[next] ? featureSources[f] : none;
            sources.push_back(std::min(near, alike));
            types.push_back(std::to_underlying(near == alike  ? EdgeType::Both
                                               : near < alike ? EdgeType::Region
                                                              : EdgeType::Feature));
            r += near <= alike ? 1 : 0;
            f += alike <= near ? 1 : 0;
        }
        firstEdge.push_back(static_cast<std::int32_t>(sources.size()));
    }
    return {.graph = {toTensor(firstEdge), toTensor(sources)}, .types = toTensor(types)};
}

} // namespace

CaseNodes gatherNodes(const CaseFeatures& features, int featureWidth) {
    if (features.width != featureWidth)
        throw Error("The model takes {} features a patch, but this case has {}.", featureWidth,
                    features.width);
    CaseNodes nodes;
    for (const SlideFeatures& slide : features.slides) {
        const std::size_t patches = slide.onGlass.size();
        if (slide.values.size() != patches * featureWidth ||
            (!slide.inCase.empty() && slide.inCase.size() != patches))
            throw Error("The features of the {} slide do not match its patches.", slide.stain);
        // The limit is far above any encoder's, and keeps squared distances finite.
        if (!std::ranges::all_of(slide.values, [](float v) { return std::abs(v) < 1e15F; }))
            throw Error("The features of the {} slide hold NaN or infinite values.", slide.stain);
        if (patches == 0)
            continue;
        const auto stain = std::ranges::find(nodes.stains, slide.stain) - nodes.stains.begin();
        if (stain == std::ssize(nodes.stains))
            nodes.stains.push_back(slide.stain);
        nodes.stainOfNode.insert(nodes.stainOfNode.end(), patches,
                                 static_cast<std::int32_t>(stain));
    }
    if (nodes.stainOfNode.empty())
        throw Error("There is no patch of tissue to classify.");

    nodes.features = at::empty({std::ssize(nodes.stainOfNode), featureWidth}, at::kFloat);
    auto* next = nodes.features.data_ptr<float>();
    for (const SlideFeatures& slide : features.slides)
        next = std::ranges::copy(slide.values, next).out;
    return nodes;
}

CaseEdges linkNodes(const CaseFeatures& features, const CaseNodes& nodes,
                    const GraphSettings& settings, at::Device device, const Progress& progress) {
    using enum EdgeChoice;
    const std::int64_t count = nodes.features.size(0);
    Graph region = settings.edges == None ? loopsOnly(count) : withoutEdges(count);
    Graph feature = withoutEdges(count);
    const Effort effort = count <= settings.exactUpTo ? Effort::Exact : Effort::Approximate;
    if (settings.edges == Both || settings.edges == Region)
        region = regionEdges(features, settings.aligned);
    if (settings.edges == Both || settings.edges == Feature)
        feature = nearestNeighbours(nodes.features.to(device), settings.neighbours,
                                    progress.slice(0, 0.4), effort);
    CaseEdges edges = unite(region, feature);
    edges.walk =
        walkEncoding(edges.graph, settings.walkLength, device, progress.slice(0.4, 1), effort);
    return edges;
}

} // namespace stainscope::nn
