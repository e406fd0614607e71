#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include <utility>

namespace stainscope::nn {

/// These are the operators that torch.compile emits. They have no C++ declarations.
inline c10::IValue callOneDnn(const char* name, const char* overload, c10::Stack arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(arguments);
    return std::move(arguments.back());
}

/// at::linear, and then oneDNN's `activation`. `bias` may be undefined.
inline at::Tensor oneDnnLinear(const at::Tensor& x, const at::Tensor& weight,
                               const at::Tensor& bias, const char* activation = "none") {
    return callOneDnn("mkldnn::_linear_pointwise", "",
                      {x, weight, bias.defined() ? c10::IValue(bias) : c10::IValue(), activation,
                       c10::List<std::optional<at::Scalar>>(), "none"})
        .toTensor();
}

} // namespace stainscope::nn
