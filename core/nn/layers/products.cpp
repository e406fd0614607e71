#include "core/nn/layers/products.h"

#include "core/nn/onednn_operators.h"

#include <ATen/ATen.h>
#include <torch/autograd.h>

namespace stainscope::nn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Torch's own products come from MKL, which on AMD's processors has under half of oneDNN's speed.
/// Small ones are over before that tells.
bool isLargeOnCpu(const at::Tensor& left, std::int64_t columns) {
    return at::hasMKLDNN() && left.is_cpu() && left.scalar_type() == at::kFloat &&
           left.dim() == 2 && left.numel() * columns >= std::int64_t{1} << 24;
}

struct Affine : torch::autograd::Function<Affine> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& x,
                              const at::Tensor& weight, const at::Tensor& bias) {
        context->save_for_backward({weight.requires_grad() ? x : at::Tensor(), weight});
        return product(x, weight.t(), bias);
    }

    static variable_list backward(AutogradContext* context, const variable_list& incoming) {
        const auto saved = context->get_saved_variables();
        const at::Tensor& gradient = incoming[0];
        return {context->needs_input_grad(0) ? product(gradient, saved[1]) : at::Tensor(),
                context->needs_input_grad(1) ? product(gradient.t(), saved[0]) : at::Tensor(),
                context->needs_input_grad(2) ? gradient.sum(0) : at::Tensor()};
    }
};

} // namespace

at::Tensor product(const at::Tensor& left, const at::Tensor& right, const at::Tensor& bias) {
    const at::NoGradGuard notRecording;
    if (!isLargeOnCpu(left, right.size(1)))
        return at::linear(left, right.t(), bias);
    // For a matrix with gaps between its rows oneDNN has only a reference loop, 100 times slower.
    const at::Tensor dense = right.is_non_overlapping_and_dense() ? right : right.contiguous();
    return oneDnnLinear(left.detach(), dense.detach().t(), bias.defined() ? bias.detach() : bias);
}

at::Tensor affine(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias) {
    return isLargeOnCpu(x, weight.size(0)) ? Affine::apply(x, weight, bias)
                                           : at::linear(x, weight, bias);
}

} // namespace stainscope::nn
