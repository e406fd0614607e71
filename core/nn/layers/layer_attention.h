#pragma once

#include "core/nn/layers/basic_layers.h"

namespace stainscope::nn {

/// One head of self-attention over the blocks' readouts, between two layer norms.
class LayerAttention : public Layer {
public:
    struct Result {
        /// Cases × width.
        at::Tensor mixed;
        /// Cases × tokens: the mean attention that each receives. Undefined for a single token.
        at::Tensor received;
    };

    /// `tokens` divides `width`.
    LayerAttention(std::int64_t width, std::int64_t tokens);
    Result forward(const at::Tensor& z, bool relevance) const;

private:
    std::int64_t tokens_;
    std::shared_ptr<LayerNorm> preNorm_;
    /// Null for a single token, which gets all the attention whatever they are.
    std::shared_ptr<Linear> queryAndKey_;
    std::shared_ptr<Linear> value_;
    std::shared_ptr<Linear> output_;
    std::shared_ptr<LayerNorm> postNorm_;
};

} // namespace stainscope::nn
