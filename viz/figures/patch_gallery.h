#pragma once

#include "core/pipeline/embedder.h"
#include "viz/figures/figure.h"
#include "viz/view/heatmap.h"

namespace stainscope {

/// A row of the highest patches of a heatmap and a row of the lowest, with their stains and raw
/// values. Dropped patches are in neither. It reads the slides at once.
Figure patchGallery(const CaseSlides& slides, const CasePatches& patches, const Heatmap& heatmap);

} // namespace stainscope
