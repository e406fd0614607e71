#include "core/nn/layers/attention_frugal.h"

#include "core/nn/layers/products.h"

#include <ATen/ATen.h>
#include <torch/autograd.h>

namespace stainscope::nn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

enum class Side { Left, Right };

struct Convolution {
    at::Tensor x;
    at::Tensor extra;
    ConvolutionWeights weights;
    Graph graph;

    [[nodiscard]] std::int64_t heads() const { return weights.direction.size(0); }

    [[nodiscard]] at::Tensor rowsOf(const at::Tensor& all, Side side, std::int64_t head) const {
        return all.unflatten(0, {2, heads(), -1})[std::to_underlying(side)][head];
    }

    [[nodiscard]] at::Tensor weightOfX(Side side, std::int64_t head) const {
        return rowsOf(weights.sides, side, head).slice(1, 0, x.size(1));
    }

    [[nodiscard]] at::Tensor project(Side side, std::int64_t head) const {
        return product(x, weightOfX(side, head).t(), rowsOf(weights.sideBiases, side, head))
            .addmm_(extra, rowsOf(weights.sides, side, head).slice(1, x.size(1)).t());
    }

    [[nodiscard]] Attended attendBy(std::int64_t head, const variable_list& sides) const {
        return attend(sides[0], sides[1], weights.direction.narrow(0, head, 1), graph);
    }

    [[nodiscard]] variable_list sidesOf(std::int64_t head) const {
        return {project(Side::Left, head), project(Side::Right, head)};
    }

    [[nodiscard]] variable_list gradientsOfSides(std::int64_t head,
                                                 const at::Tensor& incoming) const {
        const variable_list sides = sidesOf(head);
        for (const at::Tensor& side : sides)
            side.requires_grad_();
        const at::AutoGradMode recording(true);
        return torch::autograd::grad({attendBy(head, sides).nodes}, sides, {incoming});
    }
};

struct FrugalAttention : torch::autograd::Function<FrugalAttention> {
    static variable_list forward(AutogradContext* context, const at::Tensor& x,
                                 const Convolution& convolution) {
        const auto& [_, extra, weights, graph] = convolution;
        const at::Tensor nodes = x.new_zeros({x.size(0), weights.direction.size(1)});
        variable_list betaByHead;
        for (std::int64_t head = 0; head < convolution.heads(); ++head) {
            const Attended one = convolution.attendBy(head, convolution.sidesOf(head));
            nodes.add_(one.nodes, 1.0 / static_cast<double>(convolution.heads()));
            betaByHead.push_back(one.weights);
        }
        const at::Tensor beta = at::cat(betaByHead, 1);
        context->save_for_backward({x, extra, weights.sides, weights.sideBiases, weights.direction,
                                    graph.firstEdge, graph.sources});
        context->mark_non_differentiable({beta});
        context->set_materialize_grads(false);
        return {nodes, beta};
    }

    static variable_list backward(AutogradContext* context, const variable_list& incoming) {
        const auto saved = context->get_saved_variables();
        const Convolution convolution{
            saved[0], saved[1], {saved[2], saved[3], saved[4]}, {saved[5], saved[6]}};
        const at::Tensor gradient = saved[0].new_zeros(saved[0].sizes());
        const float perHead = 1 / static_cast<float>(convolution.heads());
        for (std::int64_t head = 0; head < convolution.heads(); ++head) {
            const variable_list ofSides = convolution.gradientsOfSides(head, incoming[0]);
            for (const Side side : {Side::Left, Side::Right})
                gradient.add_(
                    product(ofSides[std::to_underlying(side)], convolution.weightOfX(side, head)),
                    perHead);
        }
        return {gradient, {}};
    }
};

} // namespace

Attended attendFrugally(const at::Tensor& x, const at::Tensor& extra,
                        const ConvolutionWeights& weights, const Graph& graph) {
    const auto results = FrugalAttention::apply(x, Convolution{x, extra, weights, graph});
    return {results[0], results[1]};
}

} // namespace stainscope::nn
