#pragma once

#include "core/base/geometry.h"
#include "core/base/progress.h"
#include "core/slide/slide.h"

#include <QImage>

#include <cstdint>
#include <span>
#include <vector>

namespace stainscope {

enum class Ground : std::uint8_t { Glass, Tissue, Ink, CoverslipEdge, Blurred, Damaged, DrawnOut };

/// What covers each part of a slide, at low resolution.
struct TissueMask {
    /// Grayscale8, one Ground a pixel.
    QImage ground;
    /// The part of the slide that `ground` covers.
    SlideRect area;

    /// From 0 to 1.
    [[nodiscard]] double tissueShare(const SlideRect& region) const;
};

/// A polygon that the user drew to overrule the mask.
struct DrawnRegion {
    std::vector<SlidePoint> outline;
    bool isTissue = true;

    friend bool operator==(const DrawnRegion&, const DrawnRegion&) = default;
};

/// Part of every cache key: raise it when findTissue() gives other results.
constexpr int tissueMethodVersion = 1;

TissueMask findTissue(const Slide& slide, double mpp, const Progress& progress = {});

/// Later regions overrule earlier ones.
TissueMask withDrawnRegions(TissueMask mask, std::span<const DrawnRegion> regions);

} // namespace stainscope
