#include "core/nn/encoders/dense.h"

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include <utility>

namespace stainscope::nn {
namespace {

/// These are the operators that torch.compile emits. They have no C++ declarations.
at::Tensor callOneDnn(const char* name, const char* overload, c10::Stack arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
    return std::move(arguments.back()).toTensor();
}

at::Tensor fusedLinear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias,
                       const char* activation) {
    return callOneDnn(
        "mkldnn::_linear_pointwise", "",
        {x, weight, bias, activation, c10::List<std::optional<at::Scalar>>(), "none"});
}

} // namespace

Dense::Dense(const at::Tensor& weight, at::Tensor bias)
    : weight_(weight),
      bias_(bias.defined() ? std::move(bias) : weight.new_zeros({weight.size(0)})) {
    TORCH_CHECK(weight.dim() == 2 && bias_.numel() == outputs(), "A bias does not fit its layer.");
    constexpr int typicalRows = 1600;
    if (weight.is_cpu() && at::hasMKLDNN())
        weight_ = callOneDnn("mkldnn::_reorder_linear_weight", "", {weight, typicalRows});
}

at::Tensor Dense::operator()(const at::Tensor& x) const {
    return weight_.is_mkldnn() ? fusedLinear(x, weight_, bias_, "none")
                               : at::linear(x, weight_, bias_);
}

at::Tensor Dense::thenGelu(const at::Tensor& x) const {
    return weight_.is_mkldnn() ? fusedLinear(x, weight_, bias_, "gelu") : at::gelu((*this)(x));
}

at::Tensor Dense::thenAdd(const at::Tensor& x, const at::Tensor& residual) const {
    if (!weight_.is_mkldnn())
        return (*this)(x).add_(residual);
    return callOneDnn("mkldnn::_linear_pointwise", "binary", {x, residual, weight_, bias_, "add"});
}

} // namespace stainscope::nn
