#pragma once

#include "core/align/block_matching.h"
#include "core/align/pose_search.h"
#include "core/base/progress.h"

#include <span>

namespace stainscope::align {

struct PoseFit {
    Pose pose;
    Evidence evidence{};

    /// Whether chance, or a like outline alone, is ruled out.
    [[nodiscard]] bool isConvincing() const;
};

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
