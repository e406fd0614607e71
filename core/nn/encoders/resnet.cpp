#include "core/nn/encoders/networks.h"

#include <ATen/ATen.h>

#include <format>

namespace stainscope::nn::network {
namespace {

constexpr int largestKernel = 7;

/// With the batch normalisation that follows it folded in.
Convolution takeConvolution(Checkpoint& checkpoint, const std::string& name,
                            const std::string& norm, std::int64_t inputs, int stride) {
    constexpr auto any = Checkpoint::anySize;
    const at::Tensor kernel = checkpoint.take(name + ".weight", {any, any, any, any});
    const std::int64_t side = kernel.size(2);
    if (side != kernel.size(3) || side % 2 == 0 || side > largestKernel ||
        inputs % kernel.size(1) != 0)
        checkpoint.refuse(std::format("its layer {} does not fit the one before", name));

    const auto take = [&](const char* part) {
        return checkpoint.take(norm + part, {kernel.size(0)});
    };
    const at::Tensor scale = take(".weight") * at::rsqrt(take(".running_var") + 1e-5);
    return {.weight = kernel * scale.view({-1, 1, 1, 1}),
            .bias = take(".bias") - take(".running_mean") * scale,
            .stride = stride,
            .padding = static_cast<int>(side / 2),
            .groups = static_cast<int>(inputs / kernel.size(1))};
}

ResidualBlock takeBlock(Checkpoint& checkpoint, const std::string& prefix, std::int64_t inputs,
                        int stride) {
    ResidualBlock block;
    const int count = checkpoint.has(prefix + "conv3.weight") ? 3 : 2;
    std::int64_t channels = inputs;
    for (int i = 1; i <= count; ++i) {
        block.path.push_back(takeConvolution(checkpoint, std::format("{}conv{}", prefix, i),
                                             std::format("{}bn{}", prefix, i), channels,
                                             i == count - 1 ? stride : 1));
        channels = block.path.back().weight.size(0);
    }
    if (checkpoint.has(prefix + "downsample.0.weight"))
        block.shortcut = takeConvolution(checkpoint, prefix + "downsample.0",
                                         prefix + "downsample.1", inputs, stride);
    if (block.shortcut ? block.shortcut->weight.size(0) != channels
                       : inputs != channels || stride != 1)
        checkpoint.refuse(std::format("{}downsample is missing or does not fit", prefix));
    return block;
}

} // namespace

ResNet readResNet(Checkpoint& checkpoint, const Recipe& recipe) {
    ResNet network{.stem = takeConvolution(checkpoint, "conv1", "bn1", 3, 2)};
    std::int64_t channels = network.stem.weight.size(0);
    for (int stage = 1; stage <= 4; ++stage) {
        for (int i = 0; checkpoint.has(std::format("layer{}.{}.conv1.weight", stage, i)); ++i) {
            ResidualBlock block = takeBlock(checkpoint, std::format("layer{}.{}.", stage, i),
                                            channels, stage > 1 && i == 0 ? 2 : 1);
            channels = block.path.back().weight.size(0);
            if (stage <= recipe.stages)
                network.blocks.push_back(std::move(block));
        }
    }
    return network;
}

} // namespace stainscope::nn::network
