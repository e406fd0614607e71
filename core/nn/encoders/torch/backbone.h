#pragma once

#include "core/nn/encoders/networks.h"

#include <ATen/core/Tensor.h>

#include <functional>

namespace stainscope::nn {

/// From bytes, batch × 224 × 224 × 3, to batch × width features in float32, on one device.
using Backbone = std::function<at::Tensor(const at::Tensor& pixels)>;

/// `weights` gives the device, and the type that is multiplied. A ViT sums its branches in float32.
Backbone makeBackbone(network::Network network, const Normalisation& normalisation,
                      at::TensorOptions weights);

} // namespace stainscope::nn
