#include "core/nn/encoders/encoder.h"
#include "core/nn/encoders/int16/convolution.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

namespace stainscope::nn::int16 {
namespace {

/// Pads each of `parts` equal parts of a dimension, so that each starts a panel.
at::Tensor paddedParts(const at::Tensor& tensor, int dimension, int parts) {
    return paddedAlong(tensor.unflatten(dimension, {parts, -1}), dimension + 1)
        .flatten(dimension, dimension + 1);
}

Weights packParts(const network::Linear& layer, int parts) {
    return pack({paddedParts(layer.weight, 0, parts), paddedParts(layer.bias, 0, parts)});
}

LayerNorm paddedNorm(const network::LayerNorm& norm) {
    const auto aligned = [](const at::Tensor& values) {
        return AlignedVector<float>(std::from_range, toVector<float>(paddedAlong(values, 0)));
    };
    return {static_cast<int>(norm.weight.size(0)), norm.epsilon, aligned(norm.weight),
            aligned(norm.bias)};
}

/// One head. Its scores never leave the cache.
void attend(Floats queries, Floats keys, Floats values, Floats to, Workspace& workspace) {
    const Rounded roundedKeys = workspace.rounded.shaped(keys.rows, keys.columns);
    roundRows(keys, roundedKeys);
    packRows(roundedKeys, workspace.keys);
    // Spare keys get no attention.
    std::fill(workspace.keys.bias.begin() + keys.rows, workspace.keys.bias.end(), -1e30F);
    packColumns(values, workspace.values);

    const Floats scores = workspace.products.shaped(queries.rows, workspace.keys.outputs);
    const Rounded roundedQueries = workspace.rounded.shaped(queries.rows, queries.columns);
    roundRows(queries, roundedQueries);
    multiply(roundedQueries, workspace.keys, scores);
    const Rounded shares = workspace.rounded.shaped(scores.rows, scores.columns);
    roundSoftmax(scores, shares);
    multiply(shares, workspace.values, to);
}

class Block {
public:
    Block(const network::TransformerBlock& block, int heads)
        : heads_(heads), isGated_(block.isGated), norm1_(paddedNorm(block.norm1)),
          norm2_(paddedNorm(block.norm2)), qkv_(packParts(block.qkv, 3 * heads)),
          projection_(
              pack({paddedParts(block.projection.weight, 1, heads), block.projection.bias})),
          expand_(packParts(block.expand, isGated_ ? 2 : 1)), contract_(pack(block.contract)) {
        const auto factor = static_cast<float>(std::sqrt(1.0 * heads / norm1_.width));
        for (int query = 0; query < qkv_.outputs / 3; ++query) {
            qkv_.scales[query] *= factor;
            qkv_.bias[query] *= factor;
        }
    }

    /// Only the first `wanted` tokens are brought up to date.
    void operator()(Floats tokens, int wanted, Workspace& workspace) const {
        addAttention(tokens, wanted, workspace);
        addPerceptron(tokens.someRows(0, wanted), workspace);
    }

private:
    void addAttention(Floats tokens, int wanted, Workspace& workspace) const {
        const int width = projection_.inputs;
        const Rounded normalised = workspace.rounded.shaped(tokens.rows, tokens.columns);
        roundNormalised(tokens, norm1_, normalised);
        const Floats qkv = workspace.between[1].shaped(tokens.rows, 3 * width, panelColumns);
        const Floats queries = qkv.someColumns(0, width).someRows(0, wanted);
        multiply(normalised, qkv_, queries);
        multiply(normalised, qkv_, qkv.someColumns(width, 2 * width), {}, width);

        const int headWidth = width / heads_;
        for (int first = 0; first < width; first += headWidth) {
            const Floats head = queries.someColumns(first, headWidth);
            attend(head, qkv.someColumns(width + first, headWidth),
                   qkv.someColumns(2 * width + first, headWidth), head, workspace);
        }
        // Each head's result has replaced its queries.
        const Rounded attended = workspace.rounded.shaped(wanted, width);
        roundRows(queries, attended);
        multiply(attended, projection_, tokens.someRows(0, wanted), {.add = true});
    }

    void addPerceptron(Floats tokens, Workspace& workspace) const {
        const Rounded normalised = workspace.rounded.shaped(tokens.rows, tokens.columns);
        roundNormalised(tokens, norm2_, normalised);
        const Floats hidden =
            workspace.between[1].shaped(tokens.rows, expand_.outputs, panelColumns);
        multiply(normalised, expand_, hidden);
        const Rounded activated = workspace.rounded.shaped(tokens.rows, contract_.inputs);
        (isGated_ ? roundSwiGlu : roundGelu)(hidden, activated);
        multiply(activated, contract_, tokens, {.add = true});
    }

    int heads_;
    bool isGated_;
    LayerNorm norm1_;
    LayerNorm norm2_;
    Weights qkv_;
    Weights projection_;
    Weights expand_;
    Weights contract_;
};

class VisionTransformer {
public:
    explicit VisionTransformer(network::VisionTransformer network)
        : network_(std::move(network)), embed_(network_.embed, encoderPixels),
          start_(paddedAlong(at::cat({network_.prefix, network_.positions}), 1)) {
        // Each block's float32 weights are freed as it is done.
        for (auto& block : network_.blocks)
            blocks_.emplace_back(std::exchange(block, {}), network_.heads);
    }

    void operator()(const Image& image, Workspace& workspace, std::span<float> features) const {
        const Floats start = floatsOf(start_);
        const Floats tokens = workspace.between[0].shaped(start.rows, start.columns);
        std::copy_n(start.data, start_.numel(), tokens.data);
        const int side = embed_.outputSide();
        embed_(image, {side, tokens.someRows(tokens.rows - side * side, side * side)},
               {.add = true}, workspace);

        const int pooled = network_.pooledTokens();
        for (const Block& block : blocks_)
            block(tokens, &block == &blocks_.back() ? pooled : tokens.rows, workspace);

        const c10::InferenceMode inference;
        const at::Tensor last =
            at::from_blob(tokens.data, {1, pooled, network_.prefix.size(1)}, {0, tokens.stride, 1});
        std::ranges::copy(toVector<float>(network_.features(last)), features.begin());
    }

private:
    network::VisionTransformer network_;
    Convolution embed_;
    /// What the tokens hold before the patches are added.
    at::Tensor start_;
    std::vector<Block> blocks_;
};

} // namespace

Forward forwardOf(network::VisionTransformer network) {
    const auto width = network.features(at::cat({network.prefix, network.positions}).unsqueeze(0));
    return {static_cast<int>(width.numel()), VisionTransformer(std::move(network))};
}

} // namespace stainscope::nn::int16
