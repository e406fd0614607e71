#pragma once

#include "core/align/picture.h"
#include "core/base/progress.h"

namespace stainscope::align {

/// The warp's displacement on `result`, corrected by a pixel or two so that single structures
/// meet. Blocks are too wide for that: a duct that runs obliquely through the block of tissue
/// moves from section to section while its neighbours stay. The sides of `pixels` are multiples
/// of 4.
Raster<cv::Vec2d> followFlow(const Picture& reference, const Picture& moving, const Warp& warp,
                             const Frame& pixels, const Frame& result, const Progress& progress);

} // namespace stainscope::align
