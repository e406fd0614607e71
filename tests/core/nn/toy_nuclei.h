#pragma once

#include "core/nn/training/trainer.h"

#include <array>
#include <cmath>
#include <random>

namespace stainscope::nn {

/// Pink squares with a round nucleus in each, about 10 µm apart. Every fourth nucleus of a bag of
/// class 1 is large and dark, and of class 2 brown.
inline CaseFeatures toyNuclei(int count, int label, std::uint32_t seed, int side = 27) {
    std::minstd_rand random(seed + 1);
    const double extent = 10 * std::sqrt(count);
    const auto anywhere = [&] { return extent * static_cast<double>(random() % 10'000) / 10'000; };
    SlideFeatures slide{.stain = "H&E", .values = std::vector<float>(count)};
    for (int nucleus = 0; nucleus < count; ++nucleus) {
        slide.onGlass.push_back({anywhere(), anywhere()});
        const int kind = nucleus % 4 == 0 ? label : 0;
        const int radius = side / (kind == 1 ? 3 : 5);
        const std::array inside{kind == 2 ? 150 : 70, kind == 0 ? 80 : 40, kind == 2 ? 20 : 130};
        for (int y = -side / 2; y < side - side / 2; ++y)
            for (int x = -side / 2; x < side - side / 2; ++x)
                for (const int level :
                     x* x + y * y <= radius * radius ? inside : std::array{210, 150, 190})
                    slide.pixels.push_back(static_cast<std::uint8_t>(level + random() % 32));
    }
    return {.width = 1, .patchMicrons = side * 0.55, .slides = {slide}, .nucleusSide = side};
}

} // namespace stainscope::nn
