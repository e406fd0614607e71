#pragma once

#include "core/nn/device.h"
#include "core/nn/encoders/encoder.h"
#include "core/nn/encoders/recipe.h"

#include <filesystem>
#include <memory>
#include <optional>

namespace stainscope::nn {

/// The ViT or ResNet that timm or transformers saved in `weightFile`. Throws an Error that names
/// the file if it holds anything else. The precision defaults to float16 on a GPU and int16 on the
/// CPU, and is float32 for a network or a build that has no int16.
std::unique_ptr<Encoder> loadPretrainedEncoder(const std::filesystem::path& weightFile,
                                               const Recipe& recipe, const Device& device,
                                               std::optional<Precision> precision = {});

} // namespace stainscope::nn
