#include "core/nn/encoders/encoder.h"
#include "core/nn/encoders/networks.h"

#include <ATen/ATen.h>

#include <cmath>
#include <format>
#include <map>

namespace stainscope::nn::network {
namespace {

/// Attention needs memory by the square of the number of tokens.
constexpr int smallestPatch = 4;
constexpr int mostRegisters = 256;

constexpr auto any = Checkpoint::anySize;

LayerNorm takeNorm(Checkpoint& checkpoint, const std::string& name, std::int64_t width,
                   const Recipe& recipe) {
    return {checkpoint.take(name + ".weight", {width}), checkpoint.take(name + ".bias", {width}),
            static_cast<float>(recipe.layerNormEpsilon)};
}

at::Tensor takeOptionalBias(Checkpoint& checkpoint, const std::string& name, std::int64_t outputs) {
    return checkpoint.has(name) ? checkpoint.take(name, {outputs}) : at::zeros({outputs});
}

Linear takeLinear(Checkpoint& checkpoint, const std::string& name, at::IntArrayRef shape) {
    const at::Tensor weight = checkpoint.take(name + ".weight", shape);
    return {weight, checkpoint.take(name + ".bias", {weight.size(0)})};
}

Linear withLayerScale(Linear layer, Checkpoint& checkpoint, const std::string& name) {
    if (!checkpoint.has(name))
        return layer;
    const at::Tensor scale = checkpoint.take(name, layer.bias.sizes());
    return {layer.weight * scale.unsqueeze(1), layer.bias * scale};
}

/// timm stores queries, keys and values as one layer, and transformers as three.
Linear takeQkv(Checkpoint& checkpoint, const std::string& prefix, std::int64_t width) {
    if (!checkpoint.has(prefix + "query.weight"))
        return {checkpoint.take(prefix + "qkv.weight", {3 * width, width}),
                takeOptionalBias(checkpoint, prefix + "qkv.bias", 3 * width)};
    std::vector<at::Tensor> weights;
    std::vector<at::Tensor> biases;
    for (const auto* part : {"query", "key", "value"}) {
        weights.push_back(checkpoint.take(prefix + part + ".weight", {width, width}));
        biases.push_back(takeOptionalBias(checkpoint, prefix + part + ".bias", width));
    }
    return {at::cat(weights), at::cat(biases)};
}

TransformerBlock takeBlock(Checkpoint& checkpoint, const std::string& prefix, std::int64_t width,
                           const Recipe& recipe) {
    TransformerBlock block{
        .norm1 = takeNorm(checkpoint, prefix + "norm1", width, recipe),
        .qkv = takeQkv(checkpoint, prefix + "attn.", width),
        .projection = withLayerScale(takeLinear(checkpoint, prefix + "attn.proj", {width, width}),
                                     checkpoint, prefix + "ls1.gamma"),
        .norm2 = takeNorm(checkpoint, prefix + "norm2", width, recipe),
        .expand = takeLinear(checkpoint, prefix + "mlp.fc1", {any, width}),
        .contract = withLayerScale(takeLinear(checkpoint, prefix + "mlp.fc2", {width, any}),
                                   checkpoint, prefix + "ls2.gamma")};
    const std::int64_t hidden = block.contract.weight.size(1);
    block.isGated = block.expand.weight.size(0) == 2 * hidden;
    if (!block.isGated && block.expand.weight.size(0) != hidden)
        checkpoint.refuse(std::format("the layers of {}mlp do not fit together", prefix));
    return block;
}

int headCount(std::int64_t width, const Recipe& recipe, const Checkpoint& checkpoint) {
    static const std::map<std::int64_t, int> usual{{192, 3},   {384, 6},   {768, 12},  {1024, 16},
                                                   {1280, 16}, {1408, 16}, {1536, 24}, {1664, 16}};
    if (recipe.heads == 0 && !usual.contains(width))
        checkpoint.refuse("its config.json does not state the number of heads");
    const int heads = recipe.heads != 0 ? recipe.heads : usual.at(width);
    if (heads < 0 || width % heads != 0)
        checkpoint.refuse(std::format("{} heads cannot share a width of {}", heads, width));
    return heads;
}

Convolution takeEmbedding(Checkpoint& checkpoint) {
    const at::Tensor kernel = checkpoint.take("patch_embed.proj.weight", {any, 3, any, any});
    const std::int64_t side = kernel.size(2);
    if (side != kernel.size(3) || side < smallestPatch || side > encoderPixels)
        checkpoint.refuse(std::format("its patches are not squares of {} to {} pixels",
                                      smallestPatch, encoderPixels));
    return {.weight = kernel,
            .bias = takeOptionalBias(checkpoint, "patch_embed.proj.bias", kernel.size(0)),
            .stride = static_cast<int>(side)};
}

/// Positions beyond a square grid belong to the class token, and then to the registers.
void takeTokens(VisionTransformer& network, Checkpoint& checkpoint, const Recipe& recipe) {
    const std::int64_t width = network.embed.weight.size(0);
    at::Tensor prefix = checkpoint.take("cls_token", {1, 1, width})[0];
    if (checkpoint.has("reg_token"))
        prefix = at::cat({prefix, checkpoint.take("reg_token", {1, any, width})[0]});
    if (prefix.size(0) - 1 > mostRegisters)
        checkpoint.refuse(std::format("it has more than {} registers", mostRegisters));

    const at::Tensor stored = checkpoint.take("pos_embed", {1, any, width})[0];
    const auto storedSide = static_cast<std::int64_t>(std::sqrt(stored.size(0)));
    const std::int64_t leading = stored.size(0) - storedSide * storedSide;
    if (leading > prefix.size(0))
        checkpoint.refuse("its positions are not those of a square image");
    prefix.narrow(0, 0, leading).add_(stored.narrow(0, 0, leading));
    network.prefix = prefix;

    const std::int64_t side = encoderPixels / network.embed.stride;
    auto grid = stored.slice(0, leading).unflatten(0, {1, storedSide, -1}).permute({0, 3, 1, 2});
    if (side != storedSide)
        grid = recipe.antialiasPositions ? at::_upsample_bicubic2d_aa(grid, {side, side}, false)
                                         : at::upsample_bicubic2d(grid, {side, side}, false);
    network.positions = grid[0].flatten(1).t().contiguous();
}

} // namespace

int VisionTransformer::pooledTokens() const {
    return pooling == TokenPooling::Class ? 1
                                          : static_cast<int>(prefix.size(0) + positions.size(0));
}

at::Tensor VisionTransformer::features(const at::Tensor& tokens) const {
    const auto pooled = [this](const at::Tensor& x) {
        if (pooling == TokenPooling::Class)
            return x.select(1, 0);
        const auto mean = x.slice(1, prefix.size(0)).mean(1);
        return pooling == TokenPooling::PatchMean ? mean : at::cat({x.select(1, 0), mean}, 1);
    };
    return normsAfterPooling ? norm(pooled(tokens)) : pooled(norm(tokens));
}

at::Tensor LayerNorm::operator()(const at::Tensor& x) const {
    return at::layer_norm(x, {x.size(-1)}, weight, bias, epsilon);
}

VisionTransformer readVisionTransformer(Checkpoint& checkpoint, const Recipe& recipe) {
    VisionTransformer network{.embed = takeEmbedding(checkpoint),
                              .normsAfterPooling = checkpoint.has("fc_norm.weight"),
                              .pooling = recipe.pooling};
    const std::int64_t width = network.embed.weight.size(0);
    network.heads = headCount(width, recipe, checkpoint);
    network.norm =
        takeNorm(checkpoint, network.normsAfterPooling ? "fc_norm" : "norm", width, recipe);
    takeTokens(network, checkpoint, recipe);

    const auto next = [&] { return std::format("blocks.{}.", network.blocks.size()); };
    while (checkpoint.has(next() + "norm1.weight"))
        network.blocks.push_back(takeBlock(checkpoint, next(), width, recipe));
    return network;
}

} // namespace stainscope::nn::network
