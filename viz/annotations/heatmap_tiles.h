#pragma once

#include "core/cohort/annotations/annotation.h"
#include "viz/view/heatmap.h"

#include <vector>

namespace stainscope {

/// One slide's patches as QuPath's tiles: each in its colour on the map, and with its raw and its
/// scaled value as measurements. Patches that pooling dropped are left out.
std::vector<Annotation> heatmapTiles(const Heatmap& heatmap, const CasePatches& patches,
                                     std::size_t slide);

} // namespace stainscope
