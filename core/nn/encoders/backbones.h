#pragma once

#include "core/nn/encoders/checkpoint.h"
#include "core/nn/encoders/recipe.h"

#include <ATen/core/Tensor.h>

#include <functional>

namespace stainscope::nn {

/// From normalised images, batch × 3 × 224 × 224, to batch × width features.
using Backbone = std::function<at::Tensor(const at::Tensor& images)>;

Backbone makeVisionTransformer(Checkpoint& checkpoint, const Recipe& recipe);
Backbone makeResNet(Checkpoint& checkpoint, const Recipe& recipe);

} // namespace stainscope::nn
