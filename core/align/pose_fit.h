#pragma once

#include "core/align/block_matching.h"
#include "core/align/pose_search.h"
#include "core/base/progress.h"

#include <span>

namespace stainscope::align {

/// What in the images rules out that a pose fits by chance.
enum class Basis { None, Outline, Structure };

struct PoseFit {
    Pose pose;
    Basis basis = Basis::None;
    Evidence evidence{};

    [[nodiscard]] bool isConvincing() const { return basis != Basis::None; }
};

/// The pose after one affine step towards what the matcher's blocks ask for.
Pose improvePose(const BlockMatcher& matcher, const Pose& pose);

/// Improves a pose that is nearly right to an affine one, bounded in scale and shear.
PoseFit refinePose(const Picture& reference, const Picture& moving, const Pose& start);

/// The best pose at the first of `scales` that gives a convincing one; failing that, at any.
PoseFit findPose(const Picture& reference, const Picture& moving, std::span<const double> scales,
                 SearchLimits limits, const Progress& progress);

/// `found` if it agrees with the ties; otherwise the best pose that does.
PoseFit obeyTies(const Picture& reference, const Picture& moving, const PoseFit& found,
                 std::span<const Tie> ties, std::span<const double> scales,
                 std::optional<bool> mirrored, const Progress& progress);

} // namespace stainscope::align
