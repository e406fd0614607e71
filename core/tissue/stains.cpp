#include "core/tissue/stains.h"

#include "core/tissue/absorption.h"

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

/// Below this, a channel holds more noise than light.
constexpr int darkestValue = 4;

/// Of red, green and blue, for a unit of dye. They are QuPath's defaults, so that densities and
/// thresholds carry over.
cv::Vec3d absorbance(Dye dye) {
    static const std::array<cv::Vec3d, 3> byDye{
        {{0.651, 0.701, 0.290}, {0.216, 0.801, 0.558}, {0.269, 0.568, 0.778}}};
    return cv::normalize(byDye[static_cast<std::size_t>(dye)]);
}

} // namespace

StainSeparation::StainSeparation(Staining staining, QRgb glass)
    : staining_(staining), glass_(glass) {
    const std::array dyes{Dye::Haematoxylin,
                          staining == Staining::HaematoxylinEosin ? Dye::Eosin : Dye::Dab};
    const cv::Vec3d a = absorbance(dyes[0]);
    const cv::Vec3d b = absorbance(dyes[1]);
    const cv::Vec3d rest = a.cross(b);
    const cv::Matx33d unmixing =
        cv::Matx33d(a[0], b[0], rest[0], a[1], b[1], rest[1], a[2], b[2], rest[2]).inv();
    const std::array light{qRed(glass), qGreen(glass), qBlue(glass)};
    for (int channel = 0; channel < 3; ++channel)
        for (int value = 0; value < 256; ++value) {
            const double lost = std::log10(1.0 * std::max(light[channel], darkestValue) /
                                           std::max(value, darkestValue));
            for (int row = 0; row < 2; ++row)
                tables_[static_cast<std::size_t>(dyes[row])][channel][value] =
                    static_cast<float>(unmixing(row, channel) * std::max(0.0, lost));
        }
}

QRgb dyeColour(Dye dye, double density) {
    const cv::Vec3d lost = absorbance(dye) * std::max(0.0, density);
    const auto light = [&](int channel) { return cvRound(255 * std::pow(10, -lost[channel])); };
    return qRgb(light(0), light(1), light(2));
}

QRgb glassColour(const Slide& slide) {
    return tissue::measureGlass(tissue::readThumbnail(slide));
}

} // namespace stainscope
