#include "core/nn/nuclei/nucleus_graph.h"

#include "core/base/error.h"
#include "core/nn/models/architectures.h"
#include "core/nn/nuclei/nearest_points.h"
#include "core/nn/tensors.h"

#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace stainscope::nn {
namespace {

using std::int32_t;

/// In neighbourhoods.
constexpr std::int64_t clumpSize = 3;

at::Tensor gatherPixels(const CaseFeatures& features, std::int64_t nuclei, int side) {
    const at::Tensor pixels = at::empty({nuclei, side * side * 3}, at::kByte);
    auto* next = pixels.data_ptr<std::uint8_t>();
    for (const SlideFeatures& slide : features.slides) {
        if (std::ssize(slide.pixels) != std::ssize(slide.onGlass) * pixels.size(1))
            throw Error("The model takes nuclei in squares of {} pixels, which the {} slide lacks.",
                        side, slide.stain);
        if (!std::ranges::all_of(slide.onGlass, [](auto p) { return std::isfinite(p.x + p.y); }))
            throw Error("A nucleus of the {} slide has no usable position.", slide.stain);
        next = std::ranges::copy(slide.pixels, next).out;
    }
    return pixels;
}

Graph linkNuclei(const CaseFeatures& features, Context context, const Settings& settings) {
    std::vector<int32_t> firstEdge{0};
    std::vector<int32_t> sources;
    for (const SlideFeatures& slide : features.slides) {
        const auto first = static_cast<int32_t>(firstEdge.size()) - 1;
        const std::size_t nuclei = slide.onGlass.size();
        const std::size_t count =
            context == Context::None ? 1 : std::min<std::size_t>(settings.graph.neighbours, nuclei);
        const NearestPoints points(slide.onGlass);
        Random random{settings.seed, nuclei};
        for (int32_t nucleus = 0; nucleus < std::ssize(slide.onGlass); ++nucleus) {
            std::vector<int32_t> own{first + nucleus};
            if (context != Context::Drawn)
                for (const int32_t other : points.around(nucleus, count - 1) | std::views::values)
                    own.push_back(first + other);
            while (own.size() < count)
                if (const auto other = first + static_cast<int32_t>(random.index(nuclei));
                    !std::ranges::contains(own, other))
                    own.push_back(other);
            std::ranges::sort(own);
            sources.insert(sources.end(), own.begin(), own.end());
            firstEdge.push_back(static_cast<int32_t>(sources.size()));
        }
    }
    return {toTensor(firstEdge), toTensor(sources)};
}

at::Tensor findTriples(const CaseFeatures& features, const Settings& settings) {
    constexpr int tries = 8;
    const double radius = settings.nuclei.pairRadius * settings.nuclei.mpp;
    std::vector<std::int64_t> triples;
    std::int64_t first = 0;
    for (const SlideFeatures& slide : features.slides) {
        const auto& centres = slide.onGlass;
        const NearestPoints points(centres);
        Random random{settings.seed, centres.size()};
        for (int32_t nucleus = 0; nucleus < std::ssize(centres); ++nucleus) {
            const auto nearest = points.around(nucleus, 1);
            if (nearest.empty() || nearest.front().first > radius * radius)
                continue;
            for (int attempt = 0; attempt < tries; ++attempt) {
                const auto other = static_cast<std::int64_t>(random.index(centres.size()));
                if (distance(centres[other], centres[nucleus]) > radius) {
                    triples.insert(triples.end(), {first + nucleus, first + nearest.front().second,
                                                   first + other});
                    break;
                }
            }
        }
        first += std::ssize(centres);
    }
    return toTensor(triples).view({std::ssize(triples) / 3, 3});
}

} // namespace

CaseGraph nucleusGraph(const CaseFeatures& features, const Settings& settings, const Task& task) {
    const Context context = findArchitecture(settings.architecture).context.value();
    CaseGraph graph{.nodes = gatherNodes(features, task.featureWidth)};
    const std::int64_t nuclei = graph.nodes.features.size(0);
    graph.nuclei.pixels = gatherPixels(features, nuclei, settings.nuclei.side);
    graph.edges.graph = linkNuclei(features, context, settings);
    graph.edges.types = at::zeros({graph.edges.graph.edgeCount()}, at::kByte);
    graph.edges.walk = at::empty({nuclei, 0}, at::kFloat);
    if (context == Context::NearestByLikeness)
        graph.nuclei.triples = findTriples(features, settings);
    return graph;
}

std::vector<int32_t> drawClumps(const Batch& batch, std::int64_t count, Random& random) {
    const auto firstEdge = elementsOf<const int32_t>(batch.graph.firstEdge);
    const auto sources = elementsOf<const int32_t>(batch.graph.sources);
    std::vector<bool> isDrawn(batch.caseOfNode.size());
    std::vector<int32_t> drawn;
    int32_t first = 0;
    for (const std::int64_t nodes : batch.nodeCounts) {
        const std::int64_t wanted = std::ssize(drawn) + std::min(count, nodes);
        const auto draw = [&](int32_t node) {
            if (!isDrawn[node] && std::ssize(drawn) < wanted) {
                isDrawn[node] = true;
                drawn.push_back(node);
            }
        };
        while (std::ssize(drawn) < wanted) {
            const int32_t seed = first + static_cast<int32_t>(random.index(nodes));
            std::int64_t next = std::ssize(drawn);
            const std::int64_t enough = next + clumpSize * (firstEdge[seed + 1] - firstEdge[seed]);
            for (draw(seed); next < std::ssize(drawn) && std::ssize(drawn) < enough; ++next)
                for (int32_t edge = firstEdge[drawn[next]]; edge < firstEdge[drawn[next] + 1];)
                    draw(sources[edge++]);
        }
        first += static_cast<int32_t>(nodes);
    }
    std::ranges::sort(drawn);
    return drawn;
}

} // namespace stainscope::nn
