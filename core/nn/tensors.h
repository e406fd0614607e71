#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace stainscope::nn {

/// The elements of a contiguous tensor on the CPU.
template <class Element>
std::span<Element> elementsOf(const at::Tensor& tensor) {
    TORCH_INTERNAL_ASSERT(tensor.is_cpu() && tensor.is_contiguous());
    return {tensor.data_ptr<std::remove_const_t<Element>>(),
            static_cast<std::size_t>(tensor.numel())};
}

template <class Element>
std::vector<Element> toVector(const at::Tensor& tensor) {
    const at::Tensor plain =
        tensor.detach().to(at::kCPU, c10::CppTypeToScalarType<Element>::value).contiguous();
    const auto elements = elementsOf<const Element>(plain);
    return {elements.begin(), elements.end()};
}

template <class Element>
at::Tensor toTensor(const std::vector<Element>& elements, at::Device device = at::kCPU) {
    const at::Tensor tensor =
        at::empty({std::ssize(elements)}, c10::CppTypeToScalarType<Element>::value);
    std::ranges::copy(elements, tensor.data_ptr<Element>());
    return tensor.to(device);
}

/// Exactly `value` in the forward pass, and `surrogate` in the backward pass.
inline at::Tensor withGradientOf(const at::Tensor& surrogate, const at::Tensor& value) {
    return value.detach().add(surrogate.sub(surrogate.detach()));
}

inline std::vector<std::int32_t> countTo(std::int64_t count) {
    std::vector<std::int32_t> numbers(count);
    std::ranges::iota(numbers, 0);
    return numbers;
}

/// `values[index]` for each of `indices`.
template <class Element>
std::vector<Element> pick(const std::vector<Element>& values, const auto& indices) {
    std::vector<Element> picked;
    picked.reserve(indices.size());
    for (const auto index : indices)
        picked.push_back(values[index]);
    return picked;
}

} // namespace stainscope::nn
