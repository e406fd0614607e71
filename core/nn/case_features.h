#pragma once

#include "core/base/geometry.h"

#include <cstdint>
#include <string>
#include <vector>

namespace stainscope::nn {

/// Micrometres from the corner of a slide's own glass.
struct GlassSpace;

struct SlideFeatures {
    std::string stain;
    /// One row of CaseFeatures::width for each patch.
    std::vector<float> values;
    /// Patch centres. Region edges within a slide use these.
    std::vector<Point<GlassSpace>> onGlass;
    /// The same centres after alignment. Empty where that is doubtful or was not possible, and the
    /// slide then gets no aligned region edges to others.
    std::vector<CasePoint> inCase;
    /// For nuclei: each patch's rows of RGB. `values` then only sums up its colours.
    std::vector<std::uint8_t> pixels;
};

/// All that a model sees of one case. Nodes are numbered through the slides in order.
struct CaseFeatures {
    int width = 0;
    double patchMicrons = 0;
    std::vector<SlideFeatures> slides;
    /// The side of a nucleus's patch in SlideFeatures::pixels. 0 if there are none.
    int nucleusSide = 0;
};

} // namespace stainscope::nn
