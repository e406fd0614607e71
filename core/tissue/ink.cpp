#include "core/tissue/artefacts.h"
#include "core/tissue/regions.h"

#include <array>
#include <cmath>

namespace stainscope::tissue {
namespace {

/// Stained nuclei, vessels and fibres can have a pen's colour, but are finer than its stroke.
constexpr double finestStrokeMicrons = 50;
constexpr double smallestDotMicrons = 150;

struct Pen {
    /// Hue in degrees; above 360 it wraps.
    int firstHue;
    int lastHue;
    /// Saturation from 0 to 255: from where the colour is suspect, and where no stain reaches.
    int suspect;
    int certain;
    int leastBrightness = 40;
};

constexpr std::array colouredPens = {
    Pen{75, 185, 40, 130},       // Green
    Pen{186, 245, 105, 175},     // Blue
    Pen{230, 260, 160, 185},     // Blue over eosin
    Pen{346, 372, 175, 256, 150} // Red; darker, it is DAB
};

cv::Mat1b withColourOf(const Pen& pen, const cv::Mat3b& hsv) {
    // OpenCV's hues are half degrees.
    const auto between = [&](int first, int last) {
        cv::Mat1b mask;
        cv::inRange(hsv, cv::Scalar(first / 2.0, pen.suspect, pen.leastBrightness),
                    cv::Scalar(last / 2.0, 255, 255), mask);
        return mask;
    };
    const cv::Mat1b mask = between(pen.firstHue, pen.lastHue);
    return pen.lastHue > 360 ? mask | between(0, pen.lastHue - 360) : mask;
}

/// Judges each blot as a whole, so that where a stroke crosses tissue it goes with the rest.
cv::Mat1b blotsIn(const cv::Mat1b& candidates, const Overview& overview, const auto& makeJudge) {
    cv::Mat1b wide = morphed(candidates, cv::MORPH_OPEN, overview.square(finestStrokeMicrons));
    if (!cv::hasNonZero(wide))
        return wide;
    const Regions blots(wide);
    const double leastArea = std::pow(smallestDotMicrons / overview.mpp, 2);
    const auto isInk = makeJudge(blots);
    return blots.where([&](int blot) { return blots.area(blot) >= leastArea && isInk(blot); });
}

/// Over eosin a stroke loses its hue, but still takes out the red that eosin and DAB let through.
cv::Mat1b followedOverTissue(const cv::Mat1b& ink, const Overview& overview,
                             const Absorption& absorption) {
    std::array<cv::Mat, 3> rgb;
    cv::split(absorption.balanced, rgb.data());
    const cv::Mat1b lacksRed = (rgb[0] < 90) & (rgb[0] < rgb[1] + 20) & (rgb[0] < rgb[2] + 5);
    const Regions strokes(ink |
                          morphed(lacksRed, cv::MORPH_OPEN, overview.square(finestStrokeMicrons)));
    const auto inkShare = strokes.means(ink);
    return ink | strokes.where([&](int stroke) { return inkShare[stroke] > 0.2 * 255; });
}

} // namespace

cv::Mat1b findInk(const Overview& overview, const Absorption& absorption) {
    cv::Mat3b hsv;
    cv::cvtColor(absorption.balanced, hsv, cv::COLOR_RGB2HSV);
    cv::Mat1b saturation;
    cv::Mat1b brightest;
    cv::extractChannel(hsv, saturation, 1);
    cv::extractChannel(hsv, brightest, 2);
    const cv::Mat1b smooth = absorption.roughness <= 12;
    constexpr double smoothEnough = 0.25 * 255;

    // No stain is grass green, however thin the line.
    cv::Mat1b ink = withColourOf({80, 150, 90, 0}, hsv);
    for (const Pen& pen : colouredPens)
        ink |= blotsIn(withColourOf(pen, hsv), overview, [&](const Regions& blots) {
            return [&, smoothness = blots.means(smooth),
                    strength = blots.means(saturation)](int blot) {
                return smoothness[blot] >= smoothEnough || strength[blot] >= pen.certain;
            };
        });

    // DAB and silver can be as dark as black ink, but keep a trace of brown.
    cv::Mat1b warmth;
    cv::transform(absorption.balanced, warmth, cv::Matx14f(1, 0, -1, 128));
    // Finer black lines are coverslip edges or hairs.
    const cv::Mat1b black =
        morphed((brightest < 100) & (absorption.colour < 30), cv::MORPH_OPEN, overview.square(90));
    ink |= blotsIn(black, overview, [&](const Regions& blots) {
        return [smoothness = blots.means(smooth), warm = blots.means(warmth)](int blot) {
            return smoothness[blot] >= smoothEnough && warm[blot] < 128 + 5;
        };
    });
    if (!cv::hasNonZero(ink))
        return ink;
    // A stroke fades at its rim, and would leave an outline of false tissue.
    return morphed(followedOverTissue(ink, overview, absorption), cv::MORPH_DILATE,
                   overview.disc(64));
}

} // namespace stainscope::tissue
