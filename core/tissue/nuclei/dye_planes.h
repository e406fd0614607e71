#pragma once

#include "core/tissue/stains.h"

#include <opencv2/core.hpp>

namespace stainscope::tissue {

/// Optical densities of one tile, none below 0.
struct DyePlanes {
    cv::Mat1f haematoxylin;
    /// Empty on H&E.
    cv::Mat1f dab;
    double mpp = 1;
};

DyePlanes separateDyes(const cv::Mat3b& rgb, const StainSeparation& separation, double mpp);

} // namespace stainscope::tissue
