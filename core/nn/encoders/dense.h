#pragma once

#include <ATen/core/Tensor.h>

namespace stainscope::nn {

/// A linear layer for inference. On the CPU it runs in oneDNN, on weights packed once and with the
/// step that follows fused in. Torch's own goes through MKL, which is slow on AMD's processors.
class Dense {
public:
    Dense() = default;
    /// `bias` may be undefined.
    Dense(const at::Tensor& weight, at::Tensor bias);

    [[nodiscard]] std::int64_t inputs() const { return weight_.size(1); }
    [[nodiscard]] std::int64_t outputs() const { return weight_.size(0); }

    at::Tensor operator()(const at::Tensor& x) const;
    [[nodiscard]] at::Tensor thenGelu(const at::Tensor& x) const;
    [[nodiscard]] at::Tensor thenAdd(const at::Tensor& x, const at::Tensor& residual) const;

private:
    at::Tensor weight_;
    at::Tensor bias_;
};

} // namespace stainscope::nn
