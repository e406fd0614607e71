#include "core/nn/models/comparators/token_attention.h"

#include <ATen/ATen.h>

#include <cmath>

namespace stainscope::nn {
namespace {

constexpr std::int64_t heads = 8;
constexpr std::int64_t kernelReach = 16;

std::int64_t innerWidth(std::int64_t width) {
    return (width + heads - 1) / heads * heads;
}

at::Tensor attention(const at::Tensor& queries, const at::Tensor& keys) {
    return (queries / std::sqrt(queries.size(-1))).matmul(keys.mT()).softmax(-1);
}

/// Razavi et al.'s iteration, for matrices whose rows sum to 1.
at::Tensor pseudoInverse(const at::Tensor& a) {
    const at::Tensor identity = at::eye(a.size(-1), a.options());
    at::Tensor z = a.mT() / a.sum(-2, true).amax(-1, true);
    for (int round = 0; round < 6; ++round) {
        const at::Tensor az = a.matmul(z);
        z = z.matmul(13 * identity - az.matmul(15 * identity - az.matmul(7 * identity - az))) / 4;
    }
    return z;
}

} // namespace

TokenAttention::TokenAttention(std::int64_t width, std::int64_t landmarks, Values values)
    : landmarks_(landmarks), norm_(add<LayerNorm>("norm", width)),
      qkv_(add<Linear>("qkv", width, 3 * innerWidth(width))),
      out_(add<Linear>("out", innerWidth(width), width)) {
    if (values == Values::Convolved)
        kernel_ = register_parameter("kernel", at::empty({heads, 1, 2 * kernelReach + 1, 1}));
}

at::Tensor TokenAttention::forward(const at::Tensor& x, const Pass& pass) const {
    const auto qkv = project(x);
    const auto& [q, k, v] = std::tie(qkv[0], qkv[1], qkv[2]);
    if (x.size(1) <= landmarks_)
        return finish(x, attention(q, k).matmul(v), v, pass);

    const auto segmentMeans = [&](const at::Tensor& tokens) {
        return at::adaptive_avg_pool2d(tokens, {landmarks_, tokens.size(-1)});
    };
    const at::Tensor fewQ = segmentMeans(q);
    const at::Tensor fewK = segmentMeans(k);
    const at::Tensor summary =
        pseudoInverse(attention(fewQ, fewK)).matmul(attention(fewQ, k).matmul(v));
    return finish(x, attention(q, fewK).matmul(summary), v, pass);
}

TokenAttention::ClassToken TokenAttention::forwardClassToken(const at::Tensor& x,
                                                             const Pass& pass) const {
    const auto qkv = project(x);
    const at::Tensor weights = attention(qkv[0].slice(2, 0, 1), qkv[1]);
    return {
        finish(x.slice(1, 0, 1), weights.matmul(qkv[2]), qkv[2].slice(2, 0, kernelReach + 1), pass),
        weights.detach().mean({1, 2}).slice(1, 1)};
}

std::vector<at::Tensor> TokenAttention::project(const at::Tensor& x) const {
    return qkv_->forward(norm_->forward(x))
        .unflatten(2, {3, heads, -1})
        .permute({2, 0, 3, 1, 4})
        .unbind();
}

at::Tensor TokenAttention::finish(const at::Tensor& x, at::Tensor attended,
                                  const at::Tensor& values, const Pass& pass) const {
    if (kernel_.defined())
        attended =
            attended +
            at::conv2d(values, kernel_, {}, 1, {kernelReach, 0}, 1, heads).slice(2, 0, x.size(1));
    return x + pass.dropout(out_->forward(attended.transpose(1, 2).flatten(2)), 0.1);
}

} // namespace stainscope::nn
