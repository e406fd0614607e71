#include "core/nn/nuclei/convolutions.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <torch/autograd.h>

namespace stainscope::nn {
namespace {

using kernels::First;
using kernels::paddedOutputs;
using kernels::Path;
using kernels::Second;
using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Threads take whole blocks of nuclei, so that sums do not depend on how many threads there are.
constexpr int64_t blockNuclei = 32;

at::Tensor paddedTo(const at::Tensor& rows, int64_t length) {
    return at::constant_pad_nd(rows, {0, length - rows.size(-1)}).contiguous();
}

at::Tensor byTap(const at::Tensor& weight, Path path) {
    const at::Tensor taps = paddedTo(weight.flatten(1).t(), paddedOutputs);
    return path == Path::Half
               ? taps.to(at::kBFloat16).unflatten(0, {-1, 2}).transpose(1, 2).contiguous()
               : taps;
}

struct Buffers {
    [[nodiscard]] kernels::Activations of(int64_t nucleus) const {
        const auto row = [&](const at::Tensor& rows) {
            return rows.data_ptr<float>() + nucleus * rows.stride(0);
        };
        return {static_cast<int>(images.size(1)), row(images), row(hidden), row(output)};
    }

    at::Tensor images;
    at::Tensor hidden;
    at::Tensor output;
};

Buffers runForward(const at::Tensor& images, const ConvolutionWeights& weights, Path path,
                   bool keepHidden) {
    const int64_t count = images.size(0);
    const int side = static_cast<int>(images.size(1));
    const at::Tensor first = byTap(weights.first, path);
    const at::Tensor second = byTap(weights.second, path);
    const at::Tensor firstBias = paddedTo(weights.firstBias, paddedOutputs);
    const at::Tensor secondBias = paddedTo(weights.secondBias, paddedOutputs);
    const kernels::ForwardWeights packed{first.const_data_ptr(), second.const_data_ptr(),
                                         firstBias.data_ptr<float>(), secondBias.data_ptr<float>(),
                                         path};
    Buffers buffers{images, at::empty({count, kernels::hiddenSize(side)}, at::kFloat),
                    at::empty({count, Second::pooledSize(First::pooledSide(side))}, at::kFloat)};
    at::parallel_for(0, count, blockNuclei, [&](int64_t begin, int64_t end) {
        for (int64_t nucleus = begin; nucleus < end; ++nucleus) {
            kernels::Activations activations = buffers.of(nucleus);
            if (!keepHidden)
                activations.hidden = buffers.of(begin).hidden;
            kernels::forward(activations, packed);
        }
    });
    return buffers;
}

template <class Shape>
std::pair<at::Tensor, at::Tensor> weightsAndBias(const at::Tensor& gradients) {
    constexpr int64_t weightCount = Shape::gradientSize - paddedOutputs;
    return {gradients.narrow(0, 0, weightCount)
                .view({Shape::outputs, Shape::kernel, Shape::paddedRow})
                .narrow(2, 0, Shape::row)
                .unflatten(2, {Shape::kernel, Shape::inputs})
                .contiguous(),
            gradients.narrow(0, weightCount, Shape::outputs).clone()};
}

struct FusedConvolutions : torch::autograd::Function<FusedConvolutions> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& images,
                              const at::Tensor& first, const at::Tensor& firstBias,
                              const at::Tensor& second, const at::Tensor& secondBias, Path path) {
        const Buffers buffers =
            runForward(images, {first, firstBias, second, secondBias}, path, true);
        context->save_for_backward({images, buffers.hidden, buffers.output, second});
        return buffers.output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& incoming) {
        const auto saved = context->get_saved_variables();
        const Buffers buffers{saved[0], saved[1], saved[2]};
        const at::Tensor second = paddedTo(saved[3].flatten(2), Second::paddedRow);
        const at::Tensor ofOutput = incoming[0].contiguous();
        const int64_t count = ofOutput.size(0);
        const int64_t blocks = (count + blockNuclei - 1) / blockNuclei;
        constexpr int64_t size = First::gradientSize + Second::gradientSize;
        const at::Tensor byBlock = at::zeros({blocks, size}, at::kFloat);
        at::parallel_for(0, blocks, 1, [&](int64_t begin, int64_t end) {
            for (int64_t i = begin * blockNuclei; i < std::min(count, end * blockNuclei); ++i)
                kernels::backward(buffers.of(i), ofOutput.data_ptr<float>() + i * ofOutput.size(1),
                                  second.data_ptr<float>(),
                                  byBlock.data_ptr<float>() + i / blockNuclei * size);
        });
        const at::Tensor total = byBlock.sum(0);
        const auto [ofFirst, ofFirstBias] = weightsAndBias<First>(total);
        const auto [ofSecond, ofSecondBias] =
            weightsAndBias<Second>(total.slice(0, First::gradientSize));
        return {{}, ofFirst, ofFirstBias, ofSecond, ofSecondBias, {}};
    }
};

} // namespace

at::Tensor convolvePlainly(const at::Tensor& images, const ConvolutionWeights& weights) {
    const auto layer = [](const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias) {
        return at::max_pool2d(at::conv2d(x, weight.permute({0, 3, 1, 2}), bias), 2).relu();
    };
    const at::Tensor hidden = layer(images.permute({0, 3, 1, 2}), weights.first, weights.firstBias);
    return layer(hidden, weights.second, weights.secondBias).permute({0, 2, 3, 1}).flatten(1);
}

at::Tensor convolveFused(const at::Tensor& images, const ConvolutionWeights& weights, Path path) {
    if (!at::GradMode::is_enabled() || !weights.first.requires_grad())
        return runForward(images.contiguous(), weights, path, false).output;
    return FusedConvolutions::apply(images.contiguous(), weights.first, weights.firstBias,
                                    weights.second, weights.secondBias, path);
}

} // namespace stainscope::nn
