#pragma once

#include <array>
#include <filesystem>
#include <string_view>

namespace stainscope::nn {

/// For RGB from 0 to 1.
struct Normalisation {
    std::array<float, 3> mean{0.485F, 0.456F, 0.406F};
    std::array<float, 3> deviation{0.229F, 0.224F, 0.225F};
};

constexpr Normalisation halfAndHalf{{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}};

enum class TokenPooling { Class, PatchMean, ClassAndPatchMean };

/// What the shapes of its tensors do not tell about a pretrained network.
struct Recipe {
    Normalisation normalisation;
    /// If not 0, patches are enlarged to this side and the middle is cut out.
    int enlargeTo = 0;

    TokenPooling pooling = TokenPooling::Class;
    /// 0 takes the number that timm gives a ViT of its width.
    int heads = 0;
    double layerNormEpsilon = 1e-6;
    /// timm smooths the positions that it resamples; most of transformers does not.
    bool antialiasPositions = true;

    /// Of a ResNet, how many to run.
    int stages = 4;
};

/// From the `config.json` and `preprocessor_config.json` that timm or transformers saved. Throws an
/// Error for a network that would not be computed as its library does.
Recipe readRecipe(const std::filesystem::path& folder);

/// A model's weights are in the first of these that it has.
constexpr std::array<std::string_view, 2> weightFileNames{"model.safetensors", "pytorch_model.bin"};

/// Throws an Error if the folder has none.
std::filesystem::path weightFileIn(const std::filesystem::path& folder);

} // namespace stainscope::nn
