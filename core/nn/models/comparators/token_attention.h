#pragma once

#include "core/nn/models/network.h"

#include <memory>

namespace stainscope::nn {

/// A transformer's residual self-attention, over cases × tokens × width with the class token first.
/// With more queries than landmarks it is Nyström's approximation (Xiong et al., 2021), which is
/// linear in the tokens.
class TokenAttention : public Layer {
public:
    /// Nyströmformer adds a convolution of the values along the sequence.
    enum class Values { Plain, Convolved };

    struct ClassToken {
        /// Cases × 1 × width.
        at::Tensor token;
        /// Cases × other tokens: its attention to them, averaged over the heads.
        at::Tensor weights;
    };

    TokenAttention(std::int64_t width, std::int64_t landmarks, Values values);

    at::Tensor forward(const at::Tensor& x, const Pass& pass) const;
    /// For a last layer, of which nothing else is used. It is always exact.
    ClassToken forwardClassToken(const at::Tensor& x, const Pass& pass) const;

private:
    /// Queries, keys and values, each cases × heads × tokens × head width.
    [[nodiscard]] std::vector<at::Tensor> project(const at::Tensor& x) const;
    [[nodiscard]] at::Tensor finish(const at::Tensor& x, at::Tensor attended,
                                    const at::Tensor& values, const Pass& pass) const;

    std::int64_t landmarks_;
    std::shared_ptr<LayerNorm> norm_;
    std::shared_ptr<Linear> qkv_;
    std::shared_ptr<Linear> out_;
    /// Undefined for plain values.
    at::Tensor kernel_;
};

} // namespace stainscope::nn
