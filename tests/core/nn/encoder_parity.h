#pragma once

#include "core/nn/encoders/catalogue.h"
#include "core/nn/encoders/pretrained.h"

#include <ATen/ATen.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <vector>

namespace stainscope::nn {

/// The first two are those of tests/vectors/make_encoders.py.
inline std::vector<std::uint8_t> patternedPatches(int count) {
    std::vector<std::uint8_t> pixels;
    for (int n = 0; n < count; ++n)
        for (int y = 0; y < encoderPixels; ++y)
            for (int x = 0; x < encoderPixels; ++x)
                for (int c = 0; c < 3; ++c)
                    pixels.push_back((x * x / (40 + 50 * n) + y * (c + 1) + x * y / 90) % 256);
    return pixels;
}

/// From a folder of tests/vectors/encoders.
inline Recipe recipeOfVectors(const std::filesystem::path& folder) {
    const auto* entry = findInCatalogue(folder.filename().string());
    if (!entry)
        return readRecipe(folder);
    Recipe recipe = entry->recipe.value();
    recipe.heads = 2;
    return recipe;
}

/// The largest error against timm or transformers, as a share of what the precision may cause.
inline double encoderError(const std::filesystem::path& folder, const Device& device,
                           Precision precision) {
    const Recipe recipe = recipeOfVectors(folder);
    const auto encoder = loadPretrainedEncoder(weightFileIn(folder), recipe, device, precision);
    const at::Tensor expected = at::tensor(
        nlohmann::json::parse(std::ifstream(folder / "expected.json")).get<std::vector<float>>());
    const at::Tensor found = at::tensor(encoder->encode(patternedPatches(2)));
    TORCH_CHECK(found.numel() == 2 * encoder->width() && encoder->precision() == precision);

    // A GPU may convolve in TF32, and enlarged pixels may round the other way.
    const double floor = device.id == "cpu" && recipe.enlargeTo == 0 ? 0 : 2e-3;
    constexpr std::array byPrecision{2e-5, 5e-4, 1e-2, 8e-2};
    const double tolerance = std::max(floor, byPrecision[static_cast<std::size_t>(precision)]);
    return ((found - expected).abs().max() / expected.abs().max()).item<double>() / tolerance;
}

} // namespace stainscope::nn
