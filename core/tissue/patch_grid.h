#pragma once

#include "core/base/geometry.h"
#include "core/tissue/tissue_mask.h"

#include <optional>
#include <vector>

namespace stainscope {

/// The side of a patch as an encoder sees it.
constexpr int patchPixels = 224;

/// Over a whole slide, glass included: 75 × 25 mm at 40× has 0.6 million.
constexpr double maxGridSquares = 4e6;

/// The square patches of one slide.
struct PatchGrid {
    /// In level-0 pixels.
    double side = 0;
    /// Top-left corners. Ours lie on one grid, row by row; imported ones may lie anywhere.
    std::vector<SlidePoint> corners;

    [[nodiscard]] SlideRect patch(std::size_t index) const {
        return {corners[index].x, corners[index].y, side, side};
    }
    [[nodiscard]] std::optional<std::size_t> patchAt(SlidePoint point) const;
};

/// The squares of `side` level-0 pixels that hold at least `minTissueShare` of tissue. Throws an
/// Error, which does not name the slide, if `side` is absurdly small.
PatchGrid layPatches(const TissueMask& mask, double side, double minTissueShare);

} // namespace stainscope
