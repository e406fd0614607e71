#include "core/nn/layers/pooling.h"

#include "core/nn/graph/neighbour_sum.h"
#include "core/nn/tensors.h"

#include <torch/types.h>

#include <cmath>
#include <numeric>

namespace stainscope::nn {

NodeScore::NodeScore(std::int64_t width, Neighbours neighbours)
    : neighbours_(neighbours), weight_(register_parameter("weight", torch::empty({2, width}))),
      bias_(register_parameter("bias", torch::zeros({1}))) {}

at::Tensor NodeScore::forward(const at::Tensor& h, const Graph& graph) const {
    // Projecting first leaves one number an edge to add up.
    const auto projected = at::linear(h, weight_).chunk(2, 1);
    at::Tensor around = sumOverNeighbours(projected[0], graph);
    if (neighbours_ == Neighbours::Averaged)
        around = around / graph.inDegrees().to(h.options()).unsqueeze(1);
    return around + projected[1] + bias_;
}

void NodeScore::favourSalientNodes(double strength) {
    weight_.detach()[0].zero_();
    weight_.detach()[1].fill_(6 * strength / static_cast<double>(weight_.size(1)));
    bias_.detach().fill_(-2 * strength);
}

std::vector<std::int32_t> highestScoring(const at::Tensor& scores,
                                         std::span<const std::int32_t> caseOfNode, double ratio) {
    // NaN has no place in an order. It still reaches the logits, where it is reported.
    const auto score = toVector<float>(scores.detach().nan_to_num());
    const auto better = [&](std::int32_t a, std::int32_t b) {
        return score[a] > score[b] || (score[a] == score[b] && a < b);
    };
    std::vector<std::int32_t> kept;
    for (auto first = caseOfNode.begin(); first != caseOfNode.end();) {
        const auto last = std::upper_bound(first, caseOfNode.end(), *first);
        std::vector<std::int32_t> nodes(last - first);
        std::ranges::iota(nodes, static_cast<std::int32_t>(first - caseOfNode.begin()));
        // In single precision, since the authors' program rounds so.
        const auto count = static_cast<std::ptrdiff_t>(
            std::ceil(static_cast<float>(ratio) * static_cast<float>(nodes.size())));
        auto ranked = nodes;
        std::ranges::nth_element(ranked, ranked.begin() + count - 1, better);
        std::ranges::copy_if(nodes, std::back_inserter(kept),
                             [&](std::int32_t node) { return !better(ranked[count - 1], node); });
        first = last;
    }
    return kept;
}

} // namespace stainscope::nn
