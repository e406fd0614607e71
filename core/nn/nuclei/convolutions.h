#pragma once

#include "core/nn/nuclei/convolution_kernels.h"

#include <ATen/core/Tensor.h>

namespace stainscope::nn {

/// 36 kernels of 4 × 4, then 48 of 3 × 3. Weights are outputs × rows × columns × inputs.
struct ConvolutionWeights {
    at::Tensor first;
    at::Tensor firstBias;
    at::Tensor second;
    at::Tensor secondBias;
};

/// Convolution, ReLU and 2 × 2 max-pooling, twice. `images` is nuclei × side × side × 3, and the
/// result has a row for each, with the channels last. In Torch's operators, so for any device.
at::Tensor convolvePlainly(const at::Tensor& images, const ConvolutionWeights& weights);

/// The same for the CPU, several times as fast. Gives no gradient to the images.
at::Tensor convolveFused(const at::Tensor& images, const ConvolutionWeights& weights,
                         kernels::Path path);

} // namespace stainscope::nn
