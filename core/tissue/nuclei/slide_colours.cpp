#include "core/tissue/absorption.h"
#include "core/tissue/mirrored_read.h"
#include "core/tissue/nuclei/dye_planes.h"
#include "core/tissue/nucleus_detector.h"

#include <algorithm>

namespace stainscope {
namespace {

/// Coarse enough to average out chromatin, and fine enough for a nucleus to fill a pixel.
constexpr double sampleMpp = 2;
constexpr int sampleSide = 32;
constexpr std::size_t sampleCount = 64;
/// Less dye than this is glass.
constexpr float leastDensity = 0.03F;
/// Dense DAB passes for haematoxylin too, so only pixels without DAB count.
constexpr float mostDab = 0.08F;
constexpr double darkestShare = 0.005;

/// Spread evenly over what is stained.
std::vector<SlidePoint> placesToSample(const tissue::Overview& thumbnail,
                                       const StainSeparation& separation) {
    const auto planes = tissue::separateDyes(thumbnail.rgb, separation, thumbnail.mpp);
    std::vector<cv::Point> stained;
    cv::findNonZero(planes.haematoxylin > leastDensity, stained);
    const std::size_t count = std::min(sampleCount, stained.size());
    std::vector<SlidePoint> places;
    for (std::size_t index = 0; index < count; ++index) {
        const cv::Point pixel = stained[(2 * index + 1) * stained.size() / (2 * count)];
        places.push_back(thumbnail.onSlide({pixel, cv::Size(1, 1)}).centre());
    }
    return places;
}

} // namespace

SlideColours measureColours(const Slide& slide, double mpp, Staining staining) {
    const tissue::Overview thumbnail = tissue::readThumbnail(slide);
    SlideColours colours{staining, tissue::measureGlass(thumbnail)};
    const StainSeparation separation(staining, colours.glass);

    const double downsample = sampleMpp / mpp;
    std::vector<float> densities;
    for (const auto [x, y] : placesToSample(thumbnail, separation)) {
        const cv::Rect area(cvRound(x / downsample) - sampleSide / 2,
                            cvRound(y / downsample) - sampleSide / 2, sampleSide, sampleSide);
        const auto planes = tissue::separateDyes(tissue::readMirrored(slide, downsample, area).rgb,
                                                 separation, sampleMpp);
        for (int pixel = 0; pixel < area.area(); ++pixel)
            if (const float density = planes.haematoxylin(pixel);
                density > leastDensity && (planes.dab.empty() || planes.dab(pixel) < mostDab))
                densities.push_back(density);
    }
    if (!densities.empty()) {
        const auto dark = densities.begin() + cvFloor(darkestShare * std::ssize(densities));
        std::ranges::nth_element(densities, dark, std::greater());
        colours.darkNucleus = *dark;
    }
    return colours;
}

} // namespace stainscope
