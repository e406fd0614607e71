#include "core/nn/encoders/torch/dense.h"

#include "core/nn/onednn_operators.h"

#include <ATen/ATen.h>

#include <utility>

namespace stainscope::nn {
namespace {

at::Tensor fusedLinear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias,
                       const char* activation) {
    return oneDnnLinear(x.to(weight.dtype()), weight, bias, activation);
}

} // namespace

bool suitsOneDnn(const at::Tensor& weight) {
    return weight.is_cpu() && at::hasMKLDNN() &&
           (weight.scalar_type() == at::kFloat ||
            (weight.scalar_type() == at::kBFloat16 &&
             callOneDnn("mkldnn::_is_mkldnn_bf16_supported", "", {}).toBool()));
}

Dense::Dense(const network::Linear& layer, at::TensorOptions options)
    : weight_(layer.weight.to(options)), bias_(layer.bias.to(options)) {
    constexpr int typicalRows = 1600;
    if (suitsOneDnn(weight_))
        weight_ =
            callOneDnn("mkldnn::_reorder_linear_weight", "", {weight_, typicalRows}).toTensor();
}

at::Tensor Dense::operator()(const at::Tensor& x) const {
    return weight_.is_mkldnn() ? fusedLinear(x, weight_, bias_, "none")
                               : at::linear(x.to(weight_.dtype()), weight_, bias_);
}

at::Tensor Dense::thenGelu(const at::Tensor& x) const {
    return weight_.is_mkldnn() ? fusedLinear(x, weight_, bias_, "gelu") : at::gelu((*this)(x));
}

at::Tensor Dense::thenAdd(const at::Tensor& x, const at::Tensor& residual) const {
    if (!weight_.is_mkldnn() || weight_.dtype() != residual.dtype())
        return residual + (*this)(x);
    return callOneDnn("mkldnn::_linear_pointwise", "binary", {x, residual, weight_, bias_, "add"})
        .toTensor();
}

} // namespace stainscope::nn
