#include "core/nn/encoders/backbones.h"

#include <ATen/ATen.h>

#include <format>
#include <optional>
#include <vector>

namespace stainscope::nn {
namespace {

/// With the batch normalisation that follows it folded in.
struct Convolution {
    Convolution(Checkpoint& checkpoint, const std::string& name, const std::string& norm) {
        const auto scale = checkpoint.take(norm + ".weight") *
                           at::rsqrt(checkpoint.take(norm + ".running_var") + 1e-5);
        weight = (checkpoint.take(name + ".weight") * scale.view({-1, 1, 1, 1}))
                     .contiguous(at::MemoryFormat::ChannelsLast);
        bias = checkpoint.take(norm + ".bias") - checkpoint.take(norm + ".running_mean") * scale;
    }

    at::Tensor operator()(const at::Tensor& x) const {
        const std::int64_t padding = weight.size(2) / 2;
        const std::int64_t groups = x.size(1) / std::max<std::int64_t>(weight.size(1), 1);
        // For small batches conv2d would hand 1 × 1 kernels to MKL, which is slow on AMD.
        if (x.is_cpu() && at::hasMKLDNN())
            return at::mkldnn_convolution(x, weight, bias, {padding, padding}, {stride, stride},
                                          {1, 1}, groups);
        return at::conv2d(x, weight, bias, stride, padding, 1, groups);
    }

    at::Tensor weight;
    at::Tensor bias;
    std::int64_t stride = 1;
};

/// Basic, with two convolutions, or a bottleneck with three.
struct Block {
    Block(Checkpoint& checkpoint, const std::string& prefix, int stride) {
        const int count = checkpoint.has(prefix + "conv3.weight") ? 3 : 2;
        for (int i = 1; i <= count; ++i)
            path.emplace_back(checkpoint, std::format("{}conv{}", prefix, i),
                              std::format("{}bn{}", prefix, i));
        path[count - 2].stride = stride;
        if (checkpoint.has(prefix + "downsample.0.weight"))
            shortcut.emplace(checkpoint, prefix + "downsample.0", prefix + "downsample.1").stride =
                stride;
    }

    at::Tensor operator()(const at::Tensor& x) const {
        at::Tensor y = path.front()(x);
        for (std::size_t i = 1; i < path.size(); ++i)
            y = path[i](y.relu_());
        return y.add_(shortcut ? (*shortcut)(x) : x).relu_();
    }

    std::vector<Convolution> path;
    std::optional<Convolution> shortcut;
};

} // namespace

Backbone makeResNet(Checkpoint& checkpoint, const Recipe& recipe) {
    Convolution stem(checkpoint, "conv1", "bn1");
    stem.stride = 2;
    std::vector<Block> blocks;
    for (int stage = 1; stage <= 4; ++stage) {
        for (int i = 0; checkpoint.has(std::format("layer{}.{}.conv1.weight", stage, i)); ++i) {
            Block block(checkpoint, std::format("layer{}.{}.", stage, i),
                        stage > 1 && i == 0 ? 2 : 1);
            if (stage <= recipe.stages)
                blocks.push_back(std::move(block));
        }
    }
    return [stem, blocks](const at::Tensor& images) {
        at::Tensor x = at::max_pool2d(stem(images), 3, 2, 1).relu_();
        for (const Block& block : blocks)
            x = block(x);
        return x.mean({2, 3});
    };
}

} // namespace stainscope::nn
