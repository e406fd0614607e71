#pragma once

#include "core/nn/encoders/encoder.h"
#include "core/nn/encoders/torch/backbone.h"

#include <c10/core/Device.h>

#include <memory>

namespace stainscope::nn {

/// On a GPU it reads and uploads one group of patches while the last is computed. When memory runs
/// out it halves the group for good, and throws an Error only if one patch is too much.
std::unique_ptr<Encoder> makeTorchEncoder(Backbone backbone, c10::Device device,
                                          Precision precision);

} // namespace stainscope::nn
