#include "core/nn/layers/basic_layers.h"

#include "core/nn/layers/attention_frugal.h"
#include "core/nn/layers/groups.h"
#include "core/nn/layers/products.h"
#include "core/nn/tensors.h"

#include <torch/types.h>

#include <cmath>

namespace stainscope::nn {

Linear::Linear(std::int64_t inputs, std::int64_t outputs)
    : weight(register_parameter("weight", torch::empty({outputs, inputs}))),
      bias(register_parameter("bias", torch::zeros({outputs}))) {}

at::Tensor Linear::forward(const at::Tensor& x) const {
    return affine(x, weight, bias);
}

LayerNorm::LayerNorm(std::int64_t width)
    : weight_(register_parameter("weight", torch::ones({width}))),
      bias_(register_parameter("bias", torch::zeros({width}))) {}

at::Tensor LayerNorm::forward(const at::Tensor& x, bool relevance) const {
    constexpr double epsilon = 1e-5;
    if (!relevance)
        return at::layer_norm(x, weight_.sizes(), weight_, bias_, epsilon);
    const at::Tensor centred = x - x.mean(-1, true);
    const at::Tensor factor = (centred.detach().square().mean(-1, true) + epsilon).rsqrt();
    return withGradientOf(centred * factor * weight_, forward(x.detach()));
}

GraphAttention::GraphAttention(std::int64_t inputs, std::int64_t width, std::int64_t heads)
    : sides_(add<Linear>("sides", inputs, 2 * heads * width)),
      direction_(register_parameter("direction", torch::empty({heads, width}))),
      bias_(register_parameter("bias", torch::zeros({width}))) {}

Attended GraphAttention::forward(const at::Tensor& x, const Graph& graph,
                                 const at::Tensor& extra) const {
    // From here on the sides of a large case would be most of its memory.
    constexpr std::int64_t frugalElements = std::int64_t{1} << 26;
    Attended attended;
    if (extra.defined() && !direction_.requires_grad() &&
        x.size(0) * sides_->weight.size(0) > frugalElements) {
        attended = attendFrugally(x, extra, {sides_->weight, sides_->bias, direction_}, graph);
    } else {
        const auto sides =
            sides_->forward(extra.defined() ? at::cat({x, extra}, 1) : x).chunk(2, 1);
        attended = attend(sides[0], sides[1], direction_, graph);
    }
    return {attended.nodes + bias_, attended.weights};
}

void GraphAttention::drawGlorotWeights(Random& random) {
    const auto draw = [&](const at::Tensor& weight, std::int64_t fans) {
        weight.detach().copy_(random.uniform(weight, std::sqrt(6 / static_cast<double>(fans))));
    };
    draw(sides_->weight, sides_->weight.size(1) + direction_.numel());
    draw(direction_, direction_.size(0) + direction_.size(1));
}

StainProjection::StainProjection(std::int64_t inputs, std::int64_t outputs, std::int64_t stains)
    : shared_(add<Linear>("shared", inputs, outputs)),
      weights_(register_parameter("weights", torch::empty({stains, outputs, inputs}))),
      biases_(register_parameter("biases", torch::empty({stains, outputs}))) {}

at::Tensor StainProjection::forward(const at::Tensor& x,
                                    const std::vector<std::int32_t>& stainOfNode) const {
    const Groups byStain(stainOfNode, x.device());
    const auto weights = (weights_ + shared_->weight).unbind();
    const auto biases = (biases_ + shared_->bias).unbind();
    auto parts = byStain.split(x);
    for (std::size_t group = 0; group < parts.size(); ++group) {
        const std::int32_t stain = byStain.keys()[group];
        parts[group] = stain < std::ssize(weights)
                           ? affine(parts[group], weights[stain], biases[stain])
                           : shared_->forward(parts[group]);
    }
    return byStain.join(parts);
}

void StainProjection::clearDifferences() {
    weights_.detach().zero_();
    biases_.detach().zero_();
}

} // namespace stainscope::nn
