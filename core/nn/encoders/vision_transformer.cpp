#include "core/nn/encoders/backbones.h"
#include "core/nn/encoders/dense.h"
#include "core/nn/encoders/encoder.h"

#include <ATen/ATen.h>

#include <cmath>
#include <format>
#include <map>
#include <vector>

namespace stainscope::nn {
namespace {

struct LayerNorm {
    LayerNorm(Checkpoint& checkpoint, const std::string& name, const Recipe& recipe)
        : weight(checkpoint.take(name + ".weight")), bias(checkpoint.take(name + ".bias")),
          epsilon(recipe.layerNormEpsilon) {}

    at::Tensor operator()(const at::Tensor& x) const {
        return at::layer_norm(x, {x.size(-1)}, weight, bias, epsilon);
    }

    at::Tensor weight;
    at::Tensor bias;
    double epsilon;
};

/// The last layer of a residual branch, with the branch's LayerScale folded in.
Dense scaledDense(Checkpoint& checkpoint, const std::string& name, const std::string& scaleName) {
    const at::Tensor weight = checkpoint.take(name + ".weight");
    const at::Tensor bias = checkpoint.take(name + ".bias");
    const at::Tensor scale = checkpoint.takeIfPresent(scaleName);
    return scale.defined() ? Dense(weight * scale.unsqueeze(1), bias * scale) : Dense(weight, bias);
}

/// timm stores queries, keys and values as one layer, and transformers as three.
at::Tensor takeQkv(Checkpoint& checkpoint, const std::string& prefix, const std::string& part) {
    if (!checkpoint.has(prefix + "query." + part))
        return checkpoint.takeIfPresent(prefix + "qkv." + part);
    return at::cat({checkpoint.take(prefix + "query." + part),
                    checkpoint.take(prefix + "key." + part),
                    checkpoint.take(prefix + "value." + part)});
}

class Block {
public:
    Block(Checkpoint& checkpoint, const std::string& prefix, const Recipe& recipe, int heads)
        : heads_(heads), norm1_(checkpoint, prefix + "norm1", recipe),
          norm2_(checkpoint, prefix + "norm2", recipe),
          qkv_(takeQkv(checkpoint, prefix + "attn.", "weight"),
               takeQkv(checkpoint, prefix + "attn.", "bias")),
          projection_(scaledDense(checkpoint, prefix + "attn.proj", prefix + "ls1.gamma")),
          expand_(checkpoint.take(prefix + "mlp.fc1.weight"),
                  checkpoint.take(prefix + "mlp.fc1.bias")),
          contract_(scaledDense(checkpoint, prefix + "mlp.fc2", prefix + "ls2.gamma")) {}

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
        const bool swiGlu = expand_.outputs() == 2 * contract_.inputs();
        if (!swiGlu)
            return expand_.thenGelu(x);
        const auto halves = expand_(x).chunk(2, -1);
        return at::silu(halves[0]).mul_(halves[1]);
    }

    std::int64_t heads_;
    LayerNorm norm1_;
    LayerNorm norm2_;
    Dense qkv_;
    Dense projection_;
    Dense expand_;
    Dense contract_;
};

int headCount(std::int64_t width, const Recipe& recipe, const Checkpoint& checkpoint) {
    static const std::map<std::int64_t, int> usual{{192, 3},   {384, 6},   {768, 12},  {1024, 16},
                                                   {1280, 16}, {1408, 16}, {1536, 24}, {1664, 16}};
    if (recipe.heads != 0)
        return recipe.heads;
    if (!usual.contains(width))
        checkpoint.refuse("its config.json does not state the number of heads");
    return usual.at(width);
}

class VisionTransformer {
public:
    VisionTransformer(Checkpoint& checkpoint, const Recipe& recipe)
        : pooling_(recipe.pooling), normsAfterPooling_(checkpoint.has("fc_norm.weight")),
          norm_(checkpoint, normsAfterPooling_ ? "fc_norm" : "norm", recipe) {
        const at::Tensor kernel = checkpoint.take("patch_embed.proj.weight");
        patchSide_ = kernel.size(2);
        embed_ = Dense(kernel.permute({0, 2, 3, 1}).flatten(1),
                       checkpoint.takeIfPresent("patch_embed.proj.bias"));

        prefix_ = checkpoint.take("cls_token");
        if (checkpoint.has("reg_token"))
            prefix_ = at::cat({prefix_, checkpoint.take("reg_token")}, 1);
        takePositions(checkpoint.take("pos_embed"), recipe);

        const int heads = headCount(kernel.size(0), recipe, checkpoint);
        const auto next = [&] { return std::format("blocks.{}.", blocks_.size()); };
        while (checkpoint.has(next() + "norm1.weight"))
            blocks_.emplace_back(checkpoint, next(), recipe, heads);
    }

    at::Tensor operator()(const at::Tensor& images) const {
        const auto patches = images.unfold(2, patchSide_, patchSide_)
                                 .unfold(3, patchSide_, patchSide_)
                                 .permute({0, 2, 3, 4, 5, 1})
                                 .flatten(3)
                                 .flatten(1, 2);
        auto x = at::cat(
            {prefix_.expand({images.size(0), -1, -1}), embed_(patches).add_(positions_)}, 1);
        for (const Block& block : blocks_)
            x = block(x,
                      &block == &blocks_.back() && pooling_ == TokenPooling::Class ? 1 : x.size(1));
        return normsAfterPooling_ ? norm_(pool(x)) : pool(norm_(x));
    }

private:
    /// Those beyond a square grid belong to the class token, and then to the registers.
    void takePositions(const at::Tensor& stored, const Recipe& recipe) {
        const auto storedSide = static_cast<std::int64_t>(std::sqrt(stored.size(1)));
        const std::int64_t leading = stored.size(1) - storedSide * storedSide;
        prefix_.narrow(1, 0, leading).add_(stored.narrow(1, 0, leading));

        const std::int64_t side = encoderPixels / std::max<std::int64_t>(patchSide_, 1);
        auto grid = stored.slice(1, leading).unflatten(1, {storedSide, -1}).permute({0, 3, 1, 2});
        if (side != storedSide)
            grid = recipe.antialiasPositions ? at::_upsample_bicubic2d_aa(grid, {side, side}, false)
                                             : at::upsample_bicubic2d(grid, {side, side}, false);
        positions_ = grid.flatten(2).transpose(1, 2).contiguous();
    }

    [[nodiscard]] at::Tensor pool(const at::Tensor& tokens) const {
        if (pooling_ == TokenPooling::Class)
            return tokens.select(1, 0);
        const auto mean = tokens.slice(1, prefix_.size(1)).mean(1);
        return pooling_ == TokenPooling::PatchMean ? mean : at::cat({tokens.select(1, 0), mean}, 1);
    }

    TokenPooling pooling_;
    bool normsAfterPooling_;
    LayerNorm norm_;
    std::int64_t patchSide_ = 0;
    Dense embed_;
    /// The class token and the registers.
    at::Tensor prefix_;
    at::Tensor positions_;
    std::vector<Block> blocks_;
};

} // namespace

Backbone makeVisionTransformer(Checkpoint& checkpoint, const Recipe& recipe) {
    return VisionTransformer(checkpoint, recipe);
}

} // namespace stainscope::nn
