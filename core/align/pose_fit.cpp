#include "core/align/pose_fit.h"

#include <algorithm>
#include <ranges>

namespace stainscope::align {

namespace {

/// Sections shrink, and the knife squeezes them along one axis, but not by more than this.
constexpr double mostScaling = 1.25;
constexpr double mostSqueeze = 1.35;

/// The affine change that the blocks ask for, by least squares that give up on outliers.
Pose correction(const BlockMatcher& matcher, const std::vector<Block>& blocks) {
    struct Observation {
        cv::Matx<double, 2, 6> design;
        Match match;
    };
    const CaseRect area = matcher.grid().area();
    const CasePoint centre = area.centre();
    const double size = std::sqrt(area.width * area.height);
    std::vector<Observation> observations;
    for (const Block& block : blocks)
        if (const std::optional<Match> match = block.match({}, 0.004)) {
            const auto [x, y] =
                (matcher.grid().at(block.node.x, block.node.y) - centre) * (1 / size);
            // Shift, scale, turn, and the two kinds of shear.
            observations.push_back({{1, 0, x, -y, x, y, 0, 1, y, x, -y, x}, *match});
        }

    cv::Vec6d change;
    for (const double outlierPixels : {4.0, 3.0, 2.0, 1.5, 1.5}) {
        cv::Matx66d normal = cv::Matx66d::diag({0.01, 0.01, 0.01, 0.01, 0.03, 0.03});
        cv::Vec6d target;
        for (const auto& [design, match] : observations) {
            const cv::Vec2d miss = design * change - match.shift;
            const auto weighted = design.t() * match.certainty *
                                  (1 / (1 + miss.dot(miss) / (outlierPixels * outlierPixels)));
            normal += weighted * design;
            target += weighted * match.shift;
        }
        change = normal.solve(target, cv::DECOMP_CHOLESKY);
    }
    change *= matcher.step() / size;
    Pose pose{1 + change[2] + change[4], change[5] - change[3],     0,
              change[5] + change[3],     1 + change[2] - change[4], 0};
    const CasePoint shift = centre + CasePoint{change[0], change[1]} * size - pose(centre);
    pose.dx = shift.x;
    pose.dy = shift.y;
    return pose;
}

bool isWithinBounds(const Pose& pose, const Pose& start) {
    const double turning = std::hypot(pose.xx + pose.yy, pose.yx - pose.xy);
    const double flipping = std::hypot(pose.xx - pose.yy, pose.yx + pose.xy);
    const double squeeze = (turning + flipping) / std::abs(turning - flipping);
    return isMirrored(pose) == isMirrored(start) && squeeze < mostSqueeze &&
           std::abs(std::log(pose.scale() / start.scale())) < std::log(mostScaling);
}

bool isBeyondDoubt(const PoseFit& fit) {
    return fit.isConvincing() && fit.evidence.agreement > 0.75;
}

/// Whether `other` fits as well on the same spot but another way round, as on a featureless core.
bool isTwinOf(const Picture& reference, const PoseFit& fit, const PoseFit& other) {
    const Pose difference = other.pose.then(fit.pose.inverse());
    const CasePoint centre = reference.box.centre();
    return other.evidence.correlation > 0.9 * fit.evidence.correlation &&
           distance(difference(centre), centre) < reference.size() / 10 &&
           (isMirrored(difference) || std::abs(angleOf(difference)) > 0.15);
}

PoseFit bestOf(const std::vector<PoseFit>& fits, const Picture& reference) {
    PoseFit best = std::ranges::max(fits, {}, [](const PoseFit& fit) {
        return std::pair(fit.isConvincing(), fit.evidence.correlation);
    });
    if (std::ranges::any_of(fits, std::bind_front(isTwinOf, std::cref(reference), best)))
        best.basis = Basis::None;
    return best;
}

} // namespace

Pose improvePose(const BlockMatcher& matcher, const Pose& pose) {
    return correction(matcher, matcher.compare({pose})).then(pose);
}

PoseFit refinePose(const Picture& reference, const Picture& moving, const Pose& start) {
    Pose pose = start;
    const auto improve = [&](const BlockMatcher& matcher) {
        const Pose next = improvePose(matcher, pose);
        if (isWithinBounds(next, start))
            pose = next;
    };
    const BlockMatcher coarse(reference, moving, pose, 64);
    improve(coarse);
    improve(coarse);
    const BlockMatcher fine(reference, moving, pose, 128);
    improve(fine);
    const Evidence evidence = fine.evidence(fine.compare({pose}));
    // Both are far above chance, because the best of many fitted poses is being judged, and like
    // outlines alone make up to a third of the blocks agree.
    const bool isShared = evidence.agreement > 0.4 && evidence.significance > 9;
    return {pose, isShared ? Basis::Structure : Basis::None, evidence};
}

PoseFit findPose(const Picture& reference, const Picture& moving, std::span<const double> scales,
                 SearchLimits limits, const Progress& progress) {
    std::vector<PoseFit> fits;
    for (const auto& [index, scale] : std::views::enumerate(scales)) {
        progress.step(index, scales.size()).report(0);
        limits.scale = scale;
        for (const auto& [rank, pose] :
             std::views::enumerate(searchPoses(reference, moving, limits))) {
            const bool isWorthMore = index == 0 && std::ranges::none_of(fits, isBeyondDoubt);
            if (rank < 2 || isWorthMore)
                fits.push_back(refinePose(reference, moving, pose));
        }
        if (std::ranges::any_of(fits, &PoseFit::isConvincing))
            break;
    }
    return bestOf(fits, reference);
}

PoseFit obeyTies(const Picture& reference, const Picture& moving, const PoseFit& found,
                 std::span<const Tie> ties, std::span<const double> scales,
                 std::optional<bool> mirrored, const Progress& progress) {
    // A gap narrower than this is a local matter, which the deformation closes.
    const double size = reference.size();
    const auto obeys = [&](const PoseFit& fit) {
        return fit.isConvincing() && widestGap({fit.pose}, ties) < size / 8;
    };
    if (ties.empty() || obeys(found))
        return found;
    if (!mirrored)
        mirrored = showMirroring(ties, size);

    std::optional<PoseFit> unrefined;
    std::vector<PoseFit> confirmed;
    for (const bool flip : {false, true}) {
        const std::optional<Pose> pose = poseThrough(ties, flip, size);
        if (!pose || mirrored.value_or(flip) != flip)
            continue;
        const PoseFit refined = refinePose(reference, moving, *pose);
        if (obeys(refined))
            confirmed.push_back(refined);
        if (!unrefined)
            unrefined = PoseFit{*pose};
    }
    if (!confirmed.empty())
        return bestOf(confirmed, reference);
    if (unrefined && ties.size() > 2)
        return *unrefined;
    const PoseFit anchored = findPose(reference, moving, scales,
                                      {.mirrored = mirrored, .anchor = meanOf(ties)}, progress);
    return obeys(anchored) ? anchored : unrefined.value_or(PoseFit{anchored.pose});
}

} // namespace stainscope::align
