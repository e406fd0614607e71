#pragma once

#include "core/tissue/nuclei/dye_planes.h"
#include "core/tissue/nucleus.h"

namespace stainscope::tissue {

/// All but the nucleus's `centre`. `place` is as findCentres() gives it, and the planes reach
/// `nucleusReachMicrons` beyond it.
Nucleus measureNucleus(const DyePlanes& planes, cv::Point2d place);

} // namespace stainscope::tissue
