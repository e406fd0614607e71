#include "core/nn/layers/layer_attention.h"

#include <cmath>

namespace stainscope::nn {

LayerAttention::LayerAttention(std::int64_t width, std::int64_t tokens) : tokens_(tokens) {
    const std::int64_t tokenWidth = width / tokens;
    preNorm_ = add<LayerNorm>("preNorm", tokenWidth);
    if (tokens > 1)
        queryAndKey_ = add<Linear>("queryAndKey", tokenWidth, 2 * tokenWidth);
    value_ = add<Linear>("value", tokenWidth, tokenWidth);
    output_ = add<Linear>("output", tokenWidth, tokenWidth);
    postNorm_ = add<LayerNorm>("postNorm", tokenWidth);
}

LayerAttention::Result LayerAttention::forward(const at::Tensor& z, bool relevance) const {
    const at::Tensor y = preNorm_->forward(z.unflatten(1, {tokens_, -1}), relevance);
    at::Tensor attended = value_->forward(y);
    at::Tensor received;
    if (queryAndKey_) {
        const auto parts = queryAndKey_->forward(y).chunk(2, 2);
        const at::Tensor attention =
            (parts[0].bmm(parts[1].mT()) / std::sqrt(static_cast<double>(y.size(2)))).softmax(2);
        attended = attention.bmm(attended);
        received = attention.detach().mean(1);
    }
    return {postNorm_->forward(y + output_->forward(attended), relevance).flatten(1), received};
}

} // namespace stainscope::nn
