#pragma once

#include "core/align/pose_fit.h"

#include <span>

namespace stainscope::align {

struct Deformation {
    Warp warp;
    /// Measured on detail finer than any that the warp had been fitted to at the time.
    double errorMicrons = 0;
};

/// Adds a smooth displacement to the pose, from coarse detail to fine. If `fit` has no basis in
/// the images, they are ignored and the displacement only closes the ties.
Deformation deform(const Picture& reference, const Picture& moving, const PoseFit& fit,
                   std::span<const Tie> ties, const Progress& progress);

} // namespace stainscope::align
