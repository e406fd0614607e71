#pragma once

#include "core/nn/device.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace stainscope::nn {

constexpr int encoderPixels = 224;
constexpr int encoderPatchBytes = 3 * encoderPixels * encoderPixels;

/// Of the numbers that an encoder multiplies, the most exact first. Features are always float32.
enum class Precision { Float32, Int16, Float16, BFloat16 };

constexpr std::array<std::string_view, 4> precisionNames{"float32", "int16", "float16", "bfloat16"};

constexpr std::string_view nameOf(Precision precision) {
    return precisionNames[static_cast<std::size_t>(precision)];
}

/// Turns patches into feature vectors. Use it from one thread at a time.
class Encoder {
public:
    /// Writes 224 × 224 RGB bytes. Called once for each patch, from several threads at once.
    using PatchReader = std::function<void(int patch, std::span<std::uint8_t> pixels)>;

    virtual ~Encoder() = default;

    [[nodiscard]] virtual int width() const = 0;
    [[nodiscard]] virtual Precision precision() const { return Precision::Float32; }
    /// How many patches to ask for at once: quick, yet soon done when the user cancels.
    [[nodiscard]] virtual int batchSize() const = 0;

    /// Returns width() floats a patch. Some patches are read while others are encoded.
    virtual std::vector<float> encode(int patches, const PatchReader& read) = 0;

    /// For patches that lie one after another in memory.
    std::vector<float> encode(std::span<const std::uint8_t> pixels) {
        return encode(static_cast<int>(pixels.size() / encoderPatchBytes),
                      [pixels](std::size_t patch, std::span<std::uint8_t> to) {
                          std::ranges::copy(pixels.subspan(patch * to.size(), to.size()),
                                            to.begin());
                      });
    }
};

} // namespace stainscope::nn
