#include "core/nn/nuclei/siamese.h"

#include "core/nn/tensors.h"

#include <ATen/ATen.h>

namespace stainscope::nn {
namespace {

constexpr std::int64_t triplesPerStep = 64;
constexpr double margin = 1;
constexpr std::int64_t edgesAtOnce = 4096;

at::Tensor distances(const at::Tensor& h, const at::Tensor& from, const at::Tensor& to) {
    const auto rows = [&](const at::Tensor& nodes) {
        return h.index_select(0, nodes.to(h.device()));
    };
    return (rows(from) - rows(to)).norm(2, {1});
}

} // namespace

at::Tensor Siamese::loss(const CaseNuclei& nuclei, Random& random) const {
    std::vector<std::int64_t> chosen(triplesPerStep);
    for (std::int64_t& triple : chosen)
        triple = static_cast<std::int64_t>(random.index(nuclei.triples.size(0)));
    const auto [nodes, triples] =
        at::_unique(nuclei.triples.index_select(0, toTensor(chosen)), true, true);
    const at::Tensor h = forward(nuclei.pixels.index_select(0, nodes),
                                 std::vector<std::int32_t>(nodes.numel()), {.random = &random});
    const at::Tensor near = distances(h, triples.select(1, 0), triples.select(1, 1));
    const at::Tensor far = distances(h, triples.select(1, 0), triples.select(1, 2));
    return (near.square() + (margin - far).relu().square()).mean() / 2;
}

at::Tensor Siamese::likeness(const at::Tensor& pixels, const Graph& graph) const {
    const at::NoGradGuard notRecording;
    const at::Tensor h = forward(pixels, std::vector<std::int32_t>(pixels.size(0)), {});
    const auto sources = graph.sources.split(edgesAtOnce);
    auto parts = graph.targets().split(edgesAtOnce);
    for (std::size_t part = 0; part < parts.size(); ++part)
        parts[part] = distances(h, sources[part], parts[part]);
    return at::cat(parts).neg_().exp_();
}

} // namespace stainscope::nn
