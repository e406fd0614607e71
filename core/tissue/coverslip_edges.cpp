#include "core/tissue/artefacts.h"
#include "core/tissue/regions.h"

#include <algorithm>
#include <vector>

namespace stainscope::tissue {
namespace {

constexpr double widestEdgeMicrons = 450;
constexpr double typicalEdgeMicrons = 70;
constexpr double certainLengthMicrons = 5000;
/// Fibres and clefts in tissue can be straight for this long.
constexpr double leastLengthMicrons = 600;

} // namespace

cv::Mat1b findCoverslipEdges(const Overview& overview, const Absorption& absorption,
                             const cv::Mat1b& ink) {
    const cv::Size size = overview.rgb.size();
    const cv::Mat widest = overview.square(widestEdgeMicrons);
    // How much darker a pixel is than the ground on both sides of it.
    const cv::Mat1b ridge = morphed(absorption.darkness, cv::MORPH_TOPHAT, widest);
    const cv::Mat1b isGrey = absorption.colour < absorption.darkness * 0.2 + 4;
    const cv::Mat1b onGlass = isGrey & ~ink & (ridge > 20) & (absorption.darkness - ridge < 35);

    const double length = std::max(
        {leastLengthMicrons / overview.mpp, 40.0,
         std::min(certainLengthMicrons / overview.mpp, 0.25 * std::min(size.width, size.height))});
    // Lines are sought along the outline of each ridge: its width would give many, at all angles.
    const cv::Mat1b outlines = onGlass & ~morphed(onGlass, cv::MORPH_ERODE, cv::Mat1b::ones(5, 5));
    // Grey tissue is full of ridges, among which the search would be slow and find chance lines.
    constexpr double mostPixelsAcross = 12;
    cv::Mat1b density;
    cv::blur(outlines, density, widest.size() * 3);
    const cv::Mat1b crowded = density > 255 * mostPixelsAcross / (widest.cols * 3);
    std::vector<cv::Vec4i> segments;
    cv::HoughLinesP(outlines & ~crowded, segments, 1, CV_PI / 720, cvRound(length * 0.4), length,
                    2);

    // An edge runs on across the glass, also where tissue hid it from the search.
    cv::Mat1b beside = cv::Mat1b::zeros(size);
    cv::Mat1b along = beside.clone();
    for (const cv::Vec4i& segment : segments) {
        const cv::Point2d from(segment[0], segment[1]);
        const cv::Point2d direction = cv::Point2d(segment[2], segment[3]) - from;
        const cv::Point2d reach = direction * ((size.width + size.height) / cv::norm(direction));
        cv::line(beside, from - reach, from + reach, 255, widest.cols);
        cv::line(along, from - reach, from + reach, 255, overview.square(typicalEdgeMicrons).cols);
    }
    if (segments.empty())
        return along;
    const cv::Mat1b overTissue = (ridge > 40) & (absorption.colour < absorption.darkness * 0.35);
    // Within tissue only what continues the line counts, not each dark speck in its way.
    const Regions runs((beside & onGlass) | (along & overTissue));
    const auto glassShare = runs.means(onGlass);
    return morphed(runs.where([&](int run) { return glassShare[run] > 0.1 * 255; }),
                   cv::MORPH_DILATE, {});
}

} // namespace stainscope::tissue
