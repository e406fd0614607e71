#include "core/nn/encoders/torch/backbone.h"

#include "core/nn/encoders/torch/dense.h"

#include <ATen/ATen.h>

#include <utility>
#include <vector>

namespace stainscope::nn {
namespace {

network::LayerNorm onDevice(const network::LayerNorm& norm, at::Device device) {
    return {norm.weight.to(device), norm.bias.to(device), norm.epsilon};
}

class TransformerBlock {
public:
    TransformerBlock(const network::TransformerBlock& block, int heads, at::TensorOptions options)
        : heads_(heads), isGated_(block.isGated), norm1_(onDevice(block.norm1, options.device())),
          norm2_(onDevice(block.norm2, options.device())), qkv_(block.qkv, options),
          projection_(block.projection, options), expand_(block.expand, options),
          contract_(block.contract, options) {}

    /// Only the first `wanted` tokens are computed.
    at::Tensor operator()(at::Tensor x, std::int64_t wanted) const {
        const auto qkv = qkv_(norm1_(x)).unflatten(2, {3, heads_, -1}).permute({2, 0, 3, 1, 4});
        const auto attended =
            at::scaled_dot_product_attention(qkv[0].slice(2, 0, wanted), qkv[1], qkv[2]);
        x = projection_.thenAdd(attended.transpose(1, 2).flatten(2), x.slice(1, 0, wanted));
        return contract_.thenAdd(hidden(norm2_(x)), x);
    }

private:
    [[nodiscard]] at::Tensor hidden(const at::Tensor& x) const {
        if (!isGated_)
            return expand_.thenGelu(x);
        const auto halves = expand_(x).chunk(2, -1);
        return at::silu(halves[0]).mul_(halves[1]);
    }

    std::int64_t heads_;
    bool isGated_;
    network::LayerNorm norm1_;
    network::LayerNorm norm2_;
    Dense qkv_;
    Dense projection_;
    Dense expand_;
    Dense contract_;
};

/// Its input is normalised, and has the channels last.
Backbone layersOf(network::VisionTransformer network, at::TensorOptions options) {
    std::vector<TransformerBlock> blocks;
    // Each block's float32 weights are freed as it is done.
    for (auto& block : network.blocks)
        blocks.emplace_back(std::exchange(block, {}), network.heads, options);
    const Dense embed({network.embed.weight.permute({0, 2, 3, 1}).flatten(1), network.embed.bias},
                      options);
    network.prefix = network.prefix.to(options.device());
    network.positions = network.positions.to(options.device());
    network.norm = onDevice(network.norm, options.device());

    return [network, blocks, embed](const at::Tensor& images) {
        const int side = network.embed.stride;
        const auto patches = images.unfold(1, side, side)
                                 .unfold(2, side, side)
                                 .permute({0, 1, 2, 4, 5, 3})
                                 .flatten(3)
                                 .flatten(1, 2);
        auto x = at::cat(
            {network.prefix.expand({images.size(0), -1, -1}), embed(patches) + network.positions},
            1);
        for (const TransformerBlock& block : blocks)
            x = block(x, &block == &blocks.back() ? network.pooledTokens() : x.size(1));
        return network.features(x);
    };
}

at::Tensor convolve(const network::Convolution& layer, const at::Tensor& x) {
    const auto& [weight, bias, stride, padding, groups] = layer;
    // For small batches conv2d would hand 1 × 1 kernels to MKL, which is slow on AMD.
    if (suitsOneDnn(weight))
        return at::mkldnn_convolution(x, weight, bias, {padding, padding}, {stride, stride}, {1, 1},
                                      groups);
    return at::conv2d(x, weight, bias, stride, padding, 1, groups);
}

Backbone layersOf(network::ResNet network, at::TensorOptions options) {
    const auto convert = [&](network::Convolution& layer) {
        layer.weight = layer.weight.to(options).contiguous(at::MemoryFormat::ChannelsLast);
        layer.bias = layer.bias.to(options);
    };
    convert(network.stem);
    for (auto& [path, shortcut] : network.blocks) {
        std::ranges::for_each(path, convert);
        if (shortcut)
            convert(*shortcut);
    }

    return [network, options](const at::Tensor& images) {
        at::Tensor x = convolve(network.stem, images.permute({0, 3, 1, 2}).to(options));
        x = at::max_pool2d(x, 3, 2, 1).relu_();
        for (const auto& [path, shortcut] : network.blocks) {
            at::Tensor y = convolve(path.front(), x);
            for (std::size_t i = 1; i < path.size(); ++i)
                y = convolve(path[i], y.relu_());
            x = y.add_(shortcut ? convolve(*shortcut, x) : x).relu_();
        }
        return x.mean({2, 3}, false, at::kFloat);
    };
}

} // namespace

Backbone makeBackbone(network::Network network, const Normalisation& normalisation,
                      at::TensorOptions weights) {
    const auto ofBytes = [&](const std::array<float, 3>& values) {
        return at::tensor(at::ArrayRef(values)).mul(255).to(weights.device());
    };
    return [mean = ofBytes(normalisation.mean), deviation = ofBytes(normalisation.deviation),
            layers = std::visit([&](auto& kind) { return layersOf(std::move(kind), weights); },
                                network)](const at::Tensor& pixels) {
        return layers((pixels - mean).div_(deviation));
    };
}

} // namespace stainscope::nn
