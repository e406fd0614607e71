#include "core/tissue/nuclei/dye_planes.h"

#include <algorithm>
#include <array>

namespace stainscope::tissue {
namespace {

/// Ink, soot and pigment are dark, but haematoxylin absorbs green more than blue: no pixel holds
/// more of it than this many times the difference.
constexpr float mostPerPurple = 3;

} // namespace

DyePlanes separateDyes(const cv::Mat3b& rgb, const StainSeparation& separation, double mpp) {
    const bool hasDab = separation.staining() == Staining::HaematoxylinDab;
    DyePlanes planes{cv::Mat1f(rgb.size()), hasDab ? cv::Mat1f(rgb.size()) : cv::Mat1f(), mpp};

    std::array<float, 256> green{};
    std::array<float, 256> blue{};
    for (int value = 0; value < 256; ++value) {
        const auto lost = [&](int light) {
            return static_cast<float>(std::max(0.0, std::log10(light / (value + 1.0))));
        };
        green[value] = mostPerPurple * lost(qGreen(separation.glass()));
        blue[value] = mostPerPurple * lost(qBlue(separation.glass()));
    }

    for (int y = 0; y < rgb.rows; ++y) {
        const cv::Vec3b* pixels = rgb[y];
        float* haematoxylin = planes.haematoxylin[y];
        float* dab = hasDab ? planes.dab[y] : nullptr;
        for (int x = 0; x < rgb.cols; ++x) {
            const auto [r, g, b] = pixels[x].val;
            float density = separation.density(Dye::Haematoxylin, qRgb(r, g, b));
            if (hasDab)
                dab[x] = std::max(0.F, separation.density(Dye::Dab, qRgb(r, g, b)));
            else
                density = std::min(density, green[g] - blue[b]);
            haematoxylin[x] = std::max(0.F, density);
        }
    }
    return planes;
}

} // namespace stainscope::tissue
