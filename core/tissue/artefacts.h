#pragma once

#include "core/tissue/absorption.h"
#include "core/tissue/overview.h"

namespace stainscope::tissue {

/// Long, straight, narrow and grey.
cv::Mat1b findCoverslipEdges(const Overview& overview, const Absorption& absorption,
                             const cv::Mat1b& ink);

/// Green, blue, red and black pen, on glass or over tissue.
cv::Mat1b findInk(const Overview& overview, const Absorption& absorption);

/// The parts of `tissue` that are out of focus, judged on samples at about 2 µm/px.
cv::Mat1b findBlur(const Slide& slide, double mpp, const cv::Mat1b& tissue,
                   const Progress& progress);

} // namespace stainscope::tissue
