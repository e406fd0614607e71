#pragma once

#include "core/slide/slide.h"

#include <opencv2/core.hpp>

#include <vector>

namespace stainscope::tissue {

struct MirroredRead {
    cv::Mat3b rgb;
    /// Parts that are damaged, and white in `rgb`.
    std::vector<SlideRect> unread;
};

/// `area` is in pixels that span `downsample` level-0 pixels each, from the slide's origin. Past
/// the scanned part the slide is mirrored, so that its edge looks like no edge of tissue.
MirroredRead readMirrored(const Slide& slide, double downsample, const cv::Rect& area);

} // namespace stainscope::tissue
