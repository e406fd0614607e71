#include "core/align/deformation.h"

#include "core/align/flow.h"
#include "core/align/membrane.h"

#include <algorithm>

namespace stainscope::align {

namespace {

/// Blocks and the field take turns, each round tying the blocks closer to the field, so that a
/// block with several good matches ends up with the one that its neighbours agree on.
Raster<cv::Vec2d> smoothShifts(const BlockMatcher& matcher, const std::vector<Block>& blocks) {
    // Spreads a typical match over two or three blocks.
    constexpr double stiffness = 0.5;
    cv::Mat2d shifts(matcher.grid().size, cv::Vec2d());
    for (const double pull : {0.003, 0.01, 0.03}) {
        std::vector<Pull> pulls(shifts.total());
        for (const Block& block : blocks)
            if (const std::optional<Match> match = block.match(shifts(block.node), pull)) {
                const cv::Vec2d miss = match->shift - shifts(block.node);
                const cv::Matx22d certainty = match->certainty * (1 / (1 + miss.dot(miss) / 9));
                pulls[block.node.y * shifts.cols + block.node.x] = {certainty,
                                                                    certainty * match->shift};
            }
        relax(shifts, pulls, stiffness);
    }
    return {matcher.grid(), shifts * matcher.step()};
}

/// Blocks reach further than the flow, which a bent core needs at first.
void followBlocks(Warp& warp, const BlockMatcher& matcher, const Frame& frame) {
    constexpr int mostRounds = 3;
    for (int round = 0; round < mostRounds; ++round) {
        const Raster<cv::Vec2d> shifts = smoothShifts(matcher, matcher.compare(warp));
        warp.displacement = composed(shifts, warp, frame);
        if (cv::norm(shifts.values, cv::NORM_INF) < 1.5 * matcher.step())
            break;
    }
}

/// Pixels to the section's size, doubling.
std::vector<double> resolutionsFor(Basis basis, double most) {
    if (basis == Basis::None)
        return {};
    if (basis == Basis::Outline)
        return {20, 40, 80};
    std::vector<double> resolutions{std::min(most, 80.0)};
    while (resolutions.back() * 1.5 < most)
        resolutions.push_back(std::min(most, resolutions.back() * 2));
    return resolutions;
}

} // namespace

Deformation deform(const Picture& reference, const Picture& moving, const PoseFit& fit,
                   std::span<const Tie> ties, const Progress& progress) {
    const double size = commonSize(reference, moving, fit.pose.scale());
    Deformation result{{fit.pose},
                       std::max(fit.evidence.medianMicrons, widestGap({fit.pose}, ties))};
    Warp& warp = result.warp;
    const auto settle = [&] {
        closeGaps(warp, ties, size);
        limitSlope(warp.displacement);
    };
    const double coarsestStep = reference.size() / 48;
    const Frame start = Frame::over(reference.box, coarsestStep);
    warp.displacement = {start, cv::Mat2d(start.size, cv::Vec2d())};
    settle();

    const std::vector<double> resolutions =
        resolutionsFor(fit.basis, mostPixels(reference, moving, fit.pose.scale()));
    for (const double pixels : resolutions) {
        const double share = std::pow(pixels / resolutions.back(), 2);
        const Progress part = progress.slice(share / 4, share);
        part.report(0);
        const BlockMatcher matcher(reference, moving, fit.pose, pixels);
        const Frame frame = Frame::over(
            reference.box, std::clamp(matcher.grid().step / 2, coarsestStep / 4, coarsestStep));
        double missPixels = Block::reach;
        if (fit.basis == Basis::Structure) {
            const Evidence evidence = matcher.evidence(matcher.compare(warp));
            const bool sharesNothingSoFine = evidence.significance < 4;
            if (sharesNothingSoFine && pixels > resolutions.front())
                break;
            if (evidence.agreement > 0.5)
                result.errorMicrons = evidence.medianMicrons;
            missPixels = evidence.medianMicrons / matcher.step();
            if (pixels == resolutions.front())
                followBlocks(warp, matcher, frame);
        }
        warp.displacement =
            followFlow(reference, moving, warp, {matcher.frame(), frame, missPixels}, part);
        settle();
    }
    settle();
    return result;
}

} // namespace stainscope::align
