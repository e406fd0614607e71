#pragma once

#include "core/nn/encoders/networks.h"

#include <ATen/core/Tensor.h>

namespace stainscope::nn {

/// Whether the oneDNN inside Torch computes with such weights.
bool suitsOneDnn(const at::Tensor& weight);

/// A linear layer for inference. On the CPU it runs in oneDNN, on weights packed once and with the
/// step that follows fused in. Torch's own goes through MKL, which is slow on AMD's processors.
class Dense {
public:
    /// Inputs are converted to the type that `options` gives the weights.
    Dense(const network::Linear& layer, at::TensorOptions options);

    at::Tensor operator()(const at::Tensor& x) const;
    [[nodiscard]] at::Tensor thenGelu(const at::Tensor& x) const;
    /// The sum has the type of `residual`.
    [[nodiscard]] at::Tensor thenAdd(const at::Tensor& x, const at::Tensor& residual) const;

private:
    at::Tensor weight_;
    at::Tensor bias_;
};

} // namespace stainscope::nn
