#pragma once

#include "core/align/mapping.h"

#include <optional>
#include <span>

namespace stainscope::align {

/// A LandmarkPair in micrometres.
struct Tie {
    CasePoint onReference;
    CasePoint onMoving;
};

Tie meanOf(std::span<const Tie> ties);

/// How far the warp leaves the worst tie open, on the reference. 0 without ties.
double widestGap(const Warp& warp, std::span<const Tie> ties);

/// The best similarity. Empty unless the ties are spread over a tenth of `size` or more.
std::optional<Pose> poseThrough(std::span<const Tie> ties, bool mirrored, double size);

/// Empty if the ties are too few, or too nearly in line, to tell.
std::optional<bool> showMirroring(std::span<const Tie> ties, double size);

/// Bends the displacement smoothly around each tie to close it. `size` sets the least reach.
void closeGaps(Warp& warp, std::span<const Tie> ties, double size);

} // namespace stainscope::align
