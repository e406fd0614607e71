#pragma once

#include "core/align/alignment.h"
#include "core/align/raster.h"

#include <string>
#include <vector>

namespace stainscope::align {

/// A smooth displacement on the reference, then a pose.
struct Warp {
    /// No displacement may change faster than this with position. Being under 1, it rules out
    /// folds, and makes the iteration in toReference() converge.
    static constexpr double steepestSlope = 0.6;

    Pose pose;
    /// In micrometres. May be empty.
    Raster<cv::Vec2d> displacement{};

    [[nodiscard]] CasePoint displacementAt(CasePoint onReference) const;
    [[nodiscard]] CasePoint toMoving(CasePoint onReference) const;
    [[nodiscard]] CasePoint toReference(CasePoint onMoving) const;
};

/// Tissue that moved as one.
struct Piece {
    Warp warp;
    /// How far its tissue is on each slide: the nearest piece governs a point. Empty for a piece
    /// that is alone.
    Raster<float> distanceOnReference{};
    Raster<float> distanceOnMoving{};
};

} // namespace stainscope::align

struct stainscope::Alignment::Mapping {
    /// Turns the slide's pixels into the micrometres that the warps lead to.
    double mpp = 1;
    /// The scale that panes show. It differs from `mpp` where that turned out to be wrong.
    double trueMpp = 1;
    /// Never empty. All are mirrored, or none.
    std::vector<align::Piece> pieces;
    double errorMicrons = 0;
    std::string doubt{};
};
