#pragma once

#include "core/align/pose_fit.h"

#include <span>

namespace stainscope::align {

struct Deformation {
    Warp warp;
    /// Measured on detail finer than any that the warp had been fitted to at the time.
    double errorMicrons = 0;
};

/// Adds a smooth displacement to the pose, from coarse detail to fine. Unless `fit` is convincing,
/// the images are ignored and the displacement only closes the ties.
Deformation deform(const Picture& reference, const Picture& moving, const PoseFit& fit,
                   std::span<const Tie> ties, const Progress& progress);

/// Smooths the field wherever it is steeper than Warp::steepestSlope.
void limitSlope(Raster<cv::Vec2d>& displacement);

} // namespace stainscope::align
