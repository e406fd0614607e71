#pragma once

#include "core/align/alignment.h"
#include "core/base/progress.h"
#include "core/slide/slide.h"
#include "core/tissue/tissue_mask.h"

#include <span>

namespace stainscope {

struct Section {
    const Slide& slide;
    const TissueMask& tissue;
    double mpp;
    /// `mpp` came from assumedMpp(), so the scale has to be found as well.
    bool mppIsGuess = false;
};

/// One spot that the user marked on both slides.
struct LandmarkPair {
    SlidePoint onReference;
    SlidePoint onMoving;

    friend bool operator==(const LandmarkPair&, const LandmarkPair&) = default;
};

/// Part of every cache key: raise it when alignSections() gives other results.
constexpr int alignmentMethodVersion = 1;

/// A scale to view and align a slide by when it states none. Never used for analysis.
double assumedMpp(const SlideInfo& info);

/// Slides that do not match give a doubtful alignment, not an error.
Alignment alignSections(const Section& reference, const Section& moving,
                        std::span<const LandmarkPair> landmarks = {},
                        const Progress& progress = {});

} // namespace stainscope
