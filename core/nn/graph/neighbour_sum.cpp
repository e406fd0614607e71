#include "core/nn/graph/neighbour_sum.h"

#include "core/nn/tensors.h"

#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/zeros_like.h>
#include <torch/autograd.h>

namespace stainscope::nn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

at::Tensor sumOfRows(const at::Tensor& values, const Graph& graph) {
    constexpr std::int64_t sumMode = 0;
    return std::get<0>(at::embedding_bag(values.detach().contiguous(),
                                         graph.sources.to(values.device()),
                                         graph.firstEdge.to(values.device()), false, sumMode, false,
                                         {}, /*include_last_offset=*/true));
}

/// For one column on the CPU, adding in place is quicker than turning the graph round.
at::Tensor sumAgainstEdges(const at::Tensor& column, const Graph& graph) {
    const auto firstEdge = elementsOf<const std::int32_t>(graph.firstEdge);
    const auto sources = elementsOf<const std::int32_t>(graph.sources);
    const auto values = elementsOf<const float>(column);
    at::Tensor result = at::zeros_like(column);
    const auto sums = elementsOf<float>(result);
    for (std::size_t node = 0; node < values.size(); ++node)
        for (std::int32_t edge = firstEdge[node]; edge < firstEdge[node + 1]; ++edge)
            sums[sources[edge]] += values[node];
    return result;
}

struct NeighbourSum : torch::autograd::Function<NeighbourSum> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& values,
                              const Graph& graph) {
        context->save_for_backward({graph.firstEdge, graph.sources});
        return sumOfRows(values, graph);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const auto saved = context->get_saved_variables();
        const Graph graph{saved[0], saved[1]};
        const at::Tensor gradient = gradients[0].contiguous();
        if (gradient.is_cpu() && gradient.size(1) == 1)
            return {sumAgainstEdges(gradient, graph), {}};
        return {sumOfRows(gradient, reversed(graph).graph), {}};
    }
};

} // namespace

at::Tensor sumOverNeighbours(const at::Tensor& values, const Graph& graph) {
    return NeighbourSum::apply(values, graph);
}

} // namespace stainscope::nn
