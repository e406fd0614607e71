#pragma once

#include "core/nn/device.h"
#include "core/nn/encoders/encoder.h"
#include "core/nn/encoders/recipe.h"

#include <filesystem>
#include <memory>

namespace stainscope::nn {

/// The ViT or ResNet that timm or transformers saved in `weightFile`, in float32. Throws an Error
/// that names the file if it holds anything else.
std::unique_ptr<Encoder> loadPretrainedEncoder(const std::filesystem::path& weightFile,
                                               const Recipe& recipe, const Device& device);

} // namespace stainscope::nn
