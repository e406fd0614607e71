#include "core/tissue/stains.h"

#include "core/tissue/absorption.h"

#include <algorithm>
#include <cmath>
#include <span>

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

std::vector<float> StainSeparation::densities(const QImage& image, Dye dye) const {
    const QImage source = image.convertToFormat(QImage::Format_ARGB32_Premultiplied);
    std::vector<float> result(static_cast<std::size_t>(source.width()) * source.height());
    for (int y = 0; y < source.height(); ++y)
        std::ranges::transform(
            std::span(reinterpret_cast<const QRgb*>(source.constScanLine(y)), source.width()),
            result.begin() + std::ptrdiff_t{y} * source.width(),
            [&](QRgb pixel) { return density(dye, pixel + 0x010101U * (255 - qAlpha(pixel))); });
    return result;
}

QImage StainSeparation::isolated(const QImage& image, Dye dye) const {
    constexpr int steps = 1024;
    constexpr float stepsPerDensity = 256;
    static const auto palettes = [] {
        std::array<std::array<QRgb, steps>, 3> byDye{};
        for (const Dye each : {Dye::Haematoxylin, Dye::Eosin, Dye::Dab})
            for (int step = 0; step < steps; ++step)
                byDye[static_cast<std::size_t>(each)][step] =
                    dyeColour(each, step / double{stepsPerDensity});
        return byDye;
    }();
    const auto& palette = palettes[static_cast<std::size_t>(dye)];

    QImage result = image.convertToFormat(QImage::Format_ARGB32);
    for (int y = 0; y < result.height(); ++y)
        for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(result.scanLine(y)), result.width())) {
            const int step = static_cast<int>(density(dye, pixel) * stepsPerDensity);
            pixel = palette[std::clamp(step, 0, steps - 1)] & (pixel | RGB_MASK);
        }
    return std::move(result).convertToFormat(QImage::Format_ARGB32_Premultiplied);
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
