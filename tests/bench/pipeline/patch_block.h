#pragma once

#include "core/nn/encoders/encoder.h"
#include "core/phantom/phantom.h"
#include "core/slide/slide.h"
#include "tests/support/measurement.h"

#include <hwy/targets.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <vector>

namespace stainscope::test {

/// Torch's variable then holds our kernels to AVX2 as well.
inline void followTorchInstructionLimit() {
    if (qEnvironmentVariable("ATEN_CPU_CAPABILITY") == "avx2")
        hwy::DisableTargets(HWY_AVX2 - 1);
}

/// Rows of eight patches, in the tissue of a slide of JPEG tiles.
struct PatchBlock {
    static constexpr int across = 8;
    static constexpr int firstPixel = 2048;

    explicit PatchBlock(std::filesystem::path file) : path(std::move(file)) {
        phantom::writeHugeSlide(path, "H&E", 8192, 0.5);
    }

    /// From the closed file to features.
    std::vector<float> embed(nn::Encoder& encoder, int patches) const {
        constexpr int side = nn::encoderPixels;
        const auto slide = openSlide(path);
        std::vector<float> features;
        for (int first = 0; first < patches;) {
            const auto read = [&](int patch, std::span<std::uint8_t> to) {
                const int x = firstPixel + (first + patch) % across * side;
                const int y = firstPixel + (first + patch) / across * side;
                const QImage image = readRgb(*slide, {1.0 * x, 1.0 * y, side, side}, {side, side});
                std::copy_n(image.constBits(), to.size(), to.begin());
            };
            const int count = std::min(encoder.batchSize(), patches - first);
            features.append_range(encoder.encode(count, read));
            first += count;
        }
        return features;
    }

    std::filesystem::path path;
};

double leastSecondsOf(int runs, const auto& work) {
    double least = std::numeric_limits<double>::infinity();
    for (int run = 0; run < runs; ++run)
        least = std::min(least, secondsFor(work));
    return least;
}

} // namespace stainscope::test
