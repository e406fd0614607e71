#pragma once

#include "core/align/picture.h"
#include "core/base/progress.h"

namespace stainscope::align {

struct FlowLevel {
    /// Where the sections are compared. Its sides are multiples of 4.
    Frame pixels;
    /// The nodes of the displacement.
    Frame result;
    /// How far apart structures typically are at the start. The less, the stiffer the flow.
    double missPixels = 1;
};

/// The warp's displacement, corrected by a pixel or two so that single structures meet. Blocks are
/// too wide for that: a duct that runs obliquely through the tissue moves from section to section
/// while its neighbours stay.
Raster<cv::Vec2d> followFlow(const Picture& reference, const Picture& moving, const Warp& warp,
                             const FlowLevel& level, const Progress& progress);

} // namespace stainscope::align
