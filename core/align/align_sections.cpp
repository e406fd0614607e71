#include "core/align/align_sections.h"

#include "core/align/deformation.h"
#include "core/align/fragments.h"
#include "core/align/outline.h"

#include <algorithm>
#include <ranges>

namespace stainscope {

using namespace align;

namespace {

/// The ratios of scale worth a search, likeliest first. One search catches about ±6%.
std::vector<double> scalesToTry(const Section& reference, const Section& moving,
                                const Fragment& whole) {
    constexpr double rung = 1.12;
    const double sameArea = std::sqrt(whole.moving.area / whole.reference.area);
    const double samePixels = moving.mpp / reference.mpp;
    std::vector<double> wanted{1, sameArea, samePixels, rung, 1 / rung};
    const int rungs = reference.mppIsGuess || moving.mppIsGuess ? 6 : 1;
    for (int index = 1; index <= rungs; ++index)
        wanted.insert(wanted.end(),
                      {sameArea * std::pow(rung, index), sameArea / std::pow(rung, index)});

    std::vector<double> scales;
    for (const double scale : wanted) {
        const auto isCovered = [&](double tried) {
            return std::abs(std::log(scale / tried)) < std::log(rung) / 2;
        };
        if (std::ranges::none_of(scales, isCovered))
            scales.push_back(scale);
    }
    return scales;
}

PoseFit fitByImages(const Fragment& whole, std::span<const double> scales,
                    const Progress& progress) {
    const PoseFit found =
        findPose(whole.reference, whole.moving, scales, {}, progress.slice(0, 0.5));
    if (found.isConvincing())
        return found;
    if (hasFragments(whole)) {
        const PoseFit largest = fitLargestFragment(
            whole, scales.first(std::min(scales.size(), 3UZ)), progress.slice(0.5, 1));
        if (largest.isConvincing())
            return largest;
    }
    return matchOutlines(whole.reference, whole.moving).value_or(found);
}

PoseFit fitWhole(const Fragment& whole, std::span<const double> scales, const Progress& progress) {
    const PoseFit found = fitByImages(whole, scales, progress.slice(0, 0.7));
    // Ties on one fragment say nothing of where the others lie, but mirroring holds for all.
    const std::vector<Tie> together = tiesOfOneFragment(whole);
    const std::optional<bool> mirrored = showMirroring(together, whole.reference.size());
    const bool isMirroringRight =
        mirrored.value_or(isMirrored(found.pose)) == isMirrored(found.pose);
    if (found.isConvincing() && isMirroringRight && hasFragments(whole))
        return found;
    return obeyTies(whole.reference, whole.moving, found, mirrored ? together : whole.ties, scales,
                    mirrored, progress.slice(0.7, 1));
}

/// By its images, or by enough landmarks.
bool isPlaced(const Fragment& fragment, bool isMirroringKnown) {
    const double size = fragment.reference.size();
    return fragment.fit.isConvincing() || showMirroring(fragment.ties, size).has_value() ||
           (isMirroringKnown && poseThrough(fragment.ties, false, size).has_value());
}

std::string doubtAbout(const std::vector<Fragment>& fragments, const std::vector<Piece>& pieces,
                       const Fragment& whole) {
    for (const auto& [fragment, piece] : std::views::zip(fragments, pieces))
        if (widestGap(piece.warp, fragment.ties) > whole.reference.size() / 50)
            return "The landmark pairs contradict each other. Check that each marks the same spot "
                   "on both slides.";
    const bool isAnyPlaced = std::ranges::any_of(
        fragments, [](const Fragment& fragment) { return isPlaced(fragment, false); });
    if (!isAnyPlaced && whole.ties.empty())
        return "The sections have too little structure in common. They may come from different "
               "blocks, or from levels far apart.";
    if (!isAnyPlaced)
        return "The sections have too little structure in common to confirm the landmarks. Place "
               "three pairs or more, far apart and not in a line.";
    return {};
}

/// Sections shrink and stretch, so a stated scale is overruled only if it is far off.
double trueMppOf(const Section& reference, const Section& moving, const Fragment& fragment) {
    const double scale = fragment.fit.pose.scale();
    const bool isOverruled =
        reference.mppIsGuess || moving.mppIsGuess || std::abs(std::log(scale)) > std::log(1.2);
    return isOverruled && isPlaced(fragment, true) ? moving.mpp / scale : moving.mpp;
}

} // namespace

double assumedMpp(const SlideInfo& info) {
    // Steps, so that images of one series get the same guess although their sizes differ.
    constexpr int largestOverview = 4096;
    const SlideLevel& finest = info.levels.front();
    return std::max(finest.width, finest.height) > largestOverview ? 0.5 : 4;
}

Alignment alignSections(const Section& reference, const Section& moving,
                        std::span<const LandmarkPair> landmarks, const Progress& progress) {
    auto mapping = std::make_shared<Alignment::Mapping>(moving.mpp, moving.mpp);
    progress.report(0);
    Fragment whole{readPicture(reference), readPicture(moving), {}, {}};
    if (whole.reference.area == 0 || whole.moving.area == 0) {
        mapping->pieces.emplace_back();
        mapping->doubt = whole.moving.area == 0 ? "No tissue was found on the slide."
                                                : "No tissue was found on the reference slide.";
        return Alignment(std::move(mapping));
    }
    for (const LandmarkPair& pair : landmarks)
        whole.ties.push_back(
            {inMicrons(pair.onReference, reference.mpp), inMicrons(pair.onMoving, moving.mpp)});

    const std::vector<double> scales = scalesToTry(reference, moving, whole);
    whole.fit = fitWhole(whole, scales, progress.slice(0.2, 0.4));
    const std::vector<Fragment> fragments = separateFragments(whole, progress.slice(0.4, 0.6));
    for (const auto& [index, fragment] : std::views::enumerate(fragments)) {
        const auto [warp, errorMicrons] =
            deform(fragment.reference, fragment.moving, fragment.fit, fragment.ties,
                   progress.slice(0.6, 1).step(index, fragments.size()));
        mapping->pieces.push_back(fragments.size() > 1 ? pieceOf(fragment, warp, whole)
                                                       : Piece{warp});
        mapping->errorMicrons = std::max(mapping->errorMicrons, errorMicrons);
    }
    mapping->trueMpp = trueMppOf(reference, moving, fragments.front());
    mapping->doubt = doubtAbout(fragments, mapping->pieces, whole);
    progress.report(1);
    return Alignment(std::move(mapping));
}

} // namespace stainscope
