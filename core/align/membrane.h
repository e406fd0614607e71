#pragma once

#include "core/align/mapping.h"

#include <vector>

namespace stainscope::align {

/// What the images ask of one node: the shift s at which certainty × s = force.
struct Pull {
    cv::Matx22d certainty;
    cv::Vec2d force;
};

/// Moves `shifts` towards the rest position of a membrane under `pulls`, which go row by row.
void relax(cv::Mat2d& shifts, const std::vector<Pull>& pulls, double stiffness);

/// The displacement on `frame` that first follows `shifts`, then the warp's own.
Raster<cv::Vec2d> composed(const Raster<cv::Vec2d>& shifts, const Warp& warp, const Frame& frame);

/// Smooths the field wherever it is steeper than Warp::steepestSlope.
void limitSlope(Raster<cv::Vec2d>& displacement);

} // namespace stainscope::align
