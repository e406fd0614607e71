#pragma once

#include "core/tissue/nuclei/dye_planes.h"

#include <vector>

namespace stainscope::tissue {

/// No pixel farther from a centre than this bears on it or on its measurements.
constexpr double nucleusReachMicrons = 32;

/// Pixel (0, 0) has its centre at (0, 0). The planes' sides are even.
std::vector<cv::Point2d> findCentres(const DyePlanes& planes, float darkNucleus);

} // namespace stainscope::tissue
