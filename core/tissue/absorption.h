#pragma once

#include "core/tissue/overview.h"

namespace stainscope::tissue {

/// An overview measured against the slide's own bare glass. 255 is all the light.
struct Absorption {
    /// The overview as it would be on white glass.
    cv::Mat3b balanced;
    /// What the most absorbed channel loses.
    cv::Mat1b darkness;
    /// How much more that is than the least absorbed channel's loss.
    cv::Mat1b colour;
    /// The range of `darkness` among a pixel and its neighbours.
    cv::Mat1b roughness;
};

QRgb measureGlass(const Overview& overview);

Absorption measureAbsorption(const Overview& overview);

} // namespace stainscope::tissue
