#pragma once

#include "core/nn/encoders/checkpoint.h"
#include "core/nn/encoders/recipe.h"

#include <ATen/core/Tensor.h>

#include <optional>
#include <variant>
#include <vector>

// The weights of a pretrained network, in float32 on the CPU, with shapes that are known to fit.
// The folders int16 and torch each compute with them.
namespace stainscope::nn::network {

struct Linear {
    /// Outputs × inputs.
    at::Tensor weight;
    at::Tensor bias;
};

struct LayerNorm {
    at::Tensor weight;
    at::Tensor bias;
    float epsilon = 0;

    at::Tensor operator()(const at::Tensor& x) const;
};

struct Convolution {
    /// Outputs × inputs of a group × side × side.
    at::Tensor weight;
    at::Tensor bias;
    int stride = 1;
    int padding = 0;
    int groups = 1;
};

/// LayerScale is folded into `projection` and `contract`.
struct TransformerBlock {
    LayerNorm norm1;
    Linear qkv;
    Linear projection;
    LayerNorm norm2;
    Linear expand;
    Linear contract;
    /// SwiGLU in place of GELU: SiLU of the first half of `expand`, times the second half.
    bool isGated = false;
};

struct VisionTransformer {
    Convolution embed;
    /// The class token and the registers, with their positions.
    at::Tensor prefix;
    /// Of the patches.
    at::Tensor positions;
    std::vector<TransformerBlock> blocks;
    int heads = 0;
    LayerNorm norm;
    bool normsAfterPooling = false;
    TokenPooling pooling = TokenPooling::Class;

    /// The last block need not compute the others.
    [[nodiscard]] int pooledTokens() const;
    /// From batch × pooledTokens() × width, as the last block leaves them, to batch × features.
    [[nodiscard]] at::Tensor features(const at::Tensor& tokens) const;
};

/// Basic, with two convolutions, or a bottleneck with three. Batch normalisation is folded in.
struct ResidualBlock {
    std::vector<Convolution> path;
    std::optional<Convolution> shortcut;
};

struct ResNet {
    Convolution stem;
    std::vector<ResidualBlock> blocks;
};

using Network = std::variant<VisionTransformer, ResNet>;

VisionTransformer readVisionTransformer(Checkpoint& checkpoint, const Recipe& recipe);
ResNet readResNet(Checkpoint& checkpoint, const Recipe& recipe);

} // namespace stainscope::nn::network
