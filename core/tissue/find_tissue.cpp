#include "core/base/error.h"
#include "core/slide/image_mat.h"
#include "core/tissue/artefacts.h"
#include "core/tissue/regions.h"
#include "core/tissue/tissue_mask.h"

#include <algorithm>

namespace stainscope {
namespace tissue {
namespace {

constexpr double bridgedGapMicrons = 50;
constexpr double smallestPieceMicrons = 70;
/// Alveoli, fat cells and gland lumina belong to the tissue around them.
constexpr double largestHoleMicrons = 200;

/// The area of a square in pixels, but never more than `share` of a small image.
double areaOf(double sideMicrons, const Overview& overview, double share) {
    const double side = sideMicrons / overview.mpp;
    return std::min(side * side, share * static_cast<double>(overview.rgb.total()));
}

/// The thresholds are fixed, not fitted to the histogram: a fitted one falls between strong DAB and
/// pale counterstain, and cuts an image of nothing but tissue in two.
cv::Mat1b stainedPixels(const Overview& overview, const Absorption& absorption) {
    // Shading and glue darken the glass too, but smoothly and without colour.
    const cv::Mat1b detail = morphed(absorption.darkness, cv::MORPH_TOPHAT, overview.square(60));
    const cv::Mat1b stained = (absorption.colour >= 9) | (detail >= 14) |
                              (absorption.darkness >= 60) |
                              ((absorption.darkness >= 24) & (absorption.colour >= 5));
    // JPEG bleeds colour from a strong edge onto the glass beside it.
    const cv::Mat1b strongest = morphed(absorption.darkness, cv::MORPH_DILATE, overview.square(60));
    return stained & (absorption.darkness >= strongest * 0.15);
}

cv::Mat1b withoutDirt(const cv::Mat1b& mask, const Overview& overview,
                      const Absorption& absorption) {
    const Regions pieces(mask);
    const auto colour = pieces.means(absorption.colour);
    const auto darkness = pieces.means(absorption.darkness);
    const auto solidShare = pieces.means(morphed(mask, cv::MORPH_OPEN, overview.square(150)));
    const double leastArea = std::max(6.0, areaOf(smallestPieceMicrons, overview, 0.02));
    return pieces.where([&](int piece) {
        const bool isGrey = colour[piece] < 0.12 * darkness[piece] + 2;
        return pieces.area(piece) >= leastArea && (!isGrey || solidShare[piece] >= 0.3 * 255);
    });
}

cv::Mat1b withHolesFilled(const cv::Mat1b& mask, const Overview& overview) {
    const Regions holes(~mask);
    const double largest = areaOf(largestHoleMicrons, overview, 0.25);
    return mask | holes.where([&](int hole) { return holes.area(hole) <= largest; });
}

/// A fluorescence scan: much of it black, and none of it bright glass.
bool isDarkField(const Overview& overview) {
    cv::Mat1b black;
    cv::Mat1b glass;
    cv::inRange(overview.rgb, cv::Scalar::all(0), cv::Scalar::all(25), black);
    cv::inRange(overview.rgb, cv::Scalar::all(165), cv::Scalar::all(255), glass);
    return cv::mean(black)[0] > 0.2 * 255 && cv::mean(glass & ~overview.damaged)[0] < 0.01 * 255;
}

/// As if it were a stain on white glass.
void invert(Overview& overview) {
    cv::subtract(overview.rgb, cv::Scalar::all(12), overview.rgb);
    cv::bitwise_not(overview.rgb, overview.rgb, ~overview.damaged);
}

} // namespace
} // namespace tissue

TissueMask findTissue(const Slide& slide, double mpp, const Progress& progress) {
    using namespace tissue;
    if (!isPlausibleMpp(mpp))
        throw Error("Cannot find tissue on {}: no microscope has {:.4g} µm/px.",
                    slide.info().path.string(), mpp);
    Overview overview = readOverview(slide, mpp, progress.slice(0, 0.4));
    const bool isFluorescent = isDarkField(overview);
    if (isFluorescent)
        invert(overview);
    const Absorption absorption = measureAbsorption(overview);

    const cv::Mat1b none = cv::Mat1b::zeros(overview.rgb.size());
    const cv::Mat1b ink = isFluorescent ? none : findInk(overview, absorption);
    const cv::Mat1b edges = isFluorescent ? none : findCoverslipEdges(overview, absorption, ink);
    const cv::Mat1b spoilt = edges | ink | overview.damaged;
    progress.report(0.5);

    cv::Mat1b found = morphed(stainedPixels(overview, absorption) & ~spoilt, cv::MORPH_CLOSE,
                              overview.disc(bridgedGapMicrons));
    found = withHolesFilled(withoutDirt(found, overview, absorption), overview) & ~spoilt;
    const cv::Mat1b blurred = findBlur(slide, mpp, found, progress.slice(0.6, 1));

    TissueMask mask{QImage(found.cols, found.rows, QImage::Format_Grayscale8), overview.area};
    mask.ground.fill(0);
    cv::Mat ground = asWritableMat(mask.ground);
    for (const auto& [kind, where] : {std::pair<Ground, cv::Mat1b>(Ground::Tissue, found),
                                      {Ground::Blurred, blurred},
                                      {Ground::CoverslipEdge, edges},
                                      {Ground::Ink, ink},
                                      {Ground::Damaged, overview.damaged}})
        ground.setTo(static_cast<int>(kind), where);
    progress.report(1);
    return mask;
}

} // namespace stainscope
