#pragma once

#include "core/nn/device.h"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace stainscope::nn {

constexpr int encoderPixels = 224;
constexpr int encoderPatchBytes = 3 * encoderPixels * encoderPixels;

/// Turns patches into feature vectors. Use it from one thread at a time.
class Encoder {
public:
    virtual ~Encoder() = default;

    [[nodiscard]] virtual int width() const = 0;
    /// How many patches to pass at once: quick, yet soon done when the user cancels.
    [[nodiscard]] virtual int batchSize() const = 0;

    /// `pixels` holds patches of 224 × 224 RGB bytes. Returns width() floats for each.
    virtual std::vector<float> encode(std::span<const std::uint8_t> pixels) = 0;
};

} // namespace stainscope::nn
