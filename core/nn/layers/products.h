#pragma once

#include <ATen/core/Tensor.h>

namespace stainscope::nn {

/// Of two matrices, plus `bias` in each row if it is given. Not differentiable.
at::Tensor product(const at::Tensor& left, const at::Tensor& right, const at::Tensor& bias = {});

/// What at::linear gives, with its gradients, by way of product().
at::Tensor affine(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias);

} // namespace stainscope::nn
