#include "core/nn/nuclei/nucleus_images.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>

#include <cmath>
#include <cstring>

namespace stainscope::nn {
namespace {

/// Roughly those of stained tissue around nuclei.
constexpr float meanDensity = 0.6F;
constexpr float densitySpread = 0.4F;

float between(double bound, Random* random) {
    constexpr std::size_t steps = 1 << 20;
    if (!random)
        return 0;
    return static_cast<float>(bound *
                              (2.0 * static_cast<double>(random->index(steps)) / steps - 1));
}

} // namespace

NucleusImages::NucleusImages(at::Tensor pixels, std::span<const std::int32_t> caseOfNode,
                             const NucleusSettings& settings, Random* training)
    : pixels_(std::move(pixels)), side_(settings.side),
      caseOfNode_(caseOfNode.begin(), caseOfNode.end()), turns_(caseOfNode.size()) {
    while (std::ssize(palettes_) <= caseOfNode.back())
        palettes_.push_back(mixPalette(settings, training));
    if (training)
        for (std::uint8_t& turn : turns_)
            turn = training->index(8);
}

NucleusImages::Palette NucleusImages::mixPalette(const NucleusSettings& settings,
                                                 Random* training) {
    static const auto densities = [] {
        std::array<float, 256> byLevel{};
        for (int level = 0; level < 256; ++level)
            byLevel[level] = -std::log(static_cast<float>(level + 8) / 263);
        return byLevel;
    }();
    // Stronger dyes scale all densities, other dyes mix them, and another lamp shifts them.
    const double jitter = settings.stainJitter;
    const float strength = std::exp(between(jitter, training));
    Palette palette;
    for (int channel = 0; channel < 3; ++channel) {
        Colour mix{};
        for (int output = 0; output < 3; ++output)
            mix[output] = strength * ((output == channel ? 1 : 0) + between(jitter / 3, training));
        Colour shift{};
        shift[channel] = between(jitter / 4, training);
        if (settings.opticalDensity) {
            shift[channel] = (shift[channel] - meanDensity) / densitySpread;
            mix /= densitySpread;
        }
        for (int level = 0; level < 256; ++level)
            palette[channel][level] =
                shift + mix * (settings.opticalDensity ? densities[level]
                                                       : static_cast<float>(level) / 255);
    }
    return palette;
}

void NucleusImages::paint(std::int64_t nucleus, float* image) const {
    const auto& [red, green, blue] = palettes_[caseOfNode_[nucleus]];
    const std::uint8_t* start = pixels_.data_ptr<std::uint8_t>() + nucleus * pixels_.size(1);
    const int side = side_;
    std::ptrdiff_t across = 3;
    std::ptrdiff_t down = 3Z * side;
    const auto mirror = [&](std::ptrdiff_t& step) {
        start += (side - 1) * step;
        step = -step;
    };
    if (turns_[nucleus] & 1)
        mirror(across);
    if (turns_[nucleus] & 2)
        mirror(down);
    if (turns_[nucleus] & 4)
        std::swap(across, down);
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x, image += 3) {
            const std::uint8_t* pixel = start + y * down + x * across;
            const Colour colour = red[pixel[0]] + green[pixel[1]] + blue[pixel[2]];
            std::memcpy(image, &colour, 3 * sizeof(float));
        }
}

at::Tensor NucleusImages::slice(std::int64_t begin, std::int64_t end) const {
    const at::Tensor images = at::empty({end - begin, side_, side_, 3}, at::kFloat);
    at::parallel_for(begin, end, 256, [&](std::int64_t from, std::int64_t to) {
        for (std::int64_t nucleus = from; nucleus < to; ++nucleus)
            paint(nucleus, images.data_ptr<float>() + (nucleus - begin) * images.stride(0));
    });
    return images;
}

} // namespace stainscope::nn
