#include "core/tissue/absorption.h"

#include "core/tissue/regions.h"

#include <algorithm>
#include <array>

namespace stainscope::tissue {
namespace {

/// Darker or more coloured than this, it is not glass under any lamp.
constexpr int darkestGlass = 165;
constexpr int strongestCast = 24;

Absorption absorptionOf(const cv::Mat3b& balanced) {
    std::array<cv::Mat, 3> channels;
    cv::split(balanced, channels.data());
    const cv::Mat lowest = cv::min(cv::min(channels[0], channels[1]), channels[2]);
    const cv::Mat highest = cv::max(cv::max(channels[0], channels[1]), channels[2]);
    return {balanced, ~lowest, highest - lowest, morphed(lowest, cv::MORPH_GRADIENT, {})};
}

cv::Scalar meanGlass(const Overview& overview) {
    const Absorption raw = absorptionOf(overview.rgb);
    const cv::Mat1b candidates =
        (raw.roughness <= 5) & (raw.colour <= strongestCast) & (raw.darkness <= 255 - darkestGlass);
    std::array<int, 256> counts{};
    for (std::size_t i = 0; i < candidates.total(); ++i)
        counts[raw.darkness.data[i]] += candidates.data[i] & 1;

    const int commonest = std::ranges::max(counts);
    // An image of nothing but tissue shows no glass to measure.
    if (commonest <= static_cast<double>(candidates.total()) / 2000)
        return cv::Scalar::all(242);

    // The brightest peak, since shadows are smooth too. Scanners fill what they skip with pure
    // white, which counts only if there is no glass just below it.
    const auto isCommon = [&](int count) { return count > commonest / 30; };
    auto glass = std::find_if(counts.begin() + 2, counts.begin() + 24, isCommon);
    if (!isCommon(*glass))
        glass = std::ranges::find_if(counts, isCommon);
    glass = std::adjacent_find(glass, counts.end(), std::greater());
    return cv::mean(overview.rgb,
                    candidates & (raw.darkness == static_cast<double>(glass - counts.begin())));
}

} // namespace

QRgb measureGlass(const Overview& overview) {
    const cv::Scalar glass = meanGlass(overview);
    return qRgb(cvRound(glass[0]), cvRound(glass[1]), cvRound(glass[2]));
}

Absorption measureAbsorption(const Overview& overview) {
    const cv::Scalar glass = meanGlass(overview);
    cv::Mat3b gains(1, 256);
    for (int value = 0; value < 256; ++value)
        gains(value) = cv::Vec3d(1 / glass[0], 1 / glass[1], 1 / glass[2]) * (255.0 * value);
    cv::Mat3b balanced;
    cv::LUT(overview.rgb, gains, balanced);
    return absorptionOf(balanced);
}

} // namespace stainscope::tissue
