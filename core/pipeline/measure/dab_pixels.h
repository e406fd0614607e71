#pragma once

#include "core/base/progress.h"
#include "core/pipeline/case_slides.h"
#include "core/pipeline/measure/dab_tally.h"
#include "core/pipeline/measure/scanline_region.h"

#include <span>
#include <vector>

// DAB in a slide's own pixels, on tissue only. The slide is prepared and has a scale. It is read a
// block at a time on all cores, and a block that is damaged counts as no tissue.
namespace stainscope {

struct DabArea {
    DabTally<std::uint64_t> pixels;
    double squareMmAPixel = 0;
    /// Tissue that was left out because it could not be read.
    bool hasDamage = false;
};

/// Raise it when the same pixels give other tallies.
constexpr int dabMethodVersion = 1;

/// The height of the rows that dabAreaIn() needs its region in.
double dabRowHeight(const CaseSlide& slide);

/// Cached. Afterwards dabAreaIn() reads only the blocks that a region's outline crosses.
DabArea dabAreaOfTissue(const Project& project, const CaseSlide& slide, const Progress& progress);
DabArea dabAreaIn(const Project& project, const CaseSlide& slide, const ScanlineRegion& region,
                  const Progress& progress);

/// Cached. The patches may overlap.
std::vector<DabTally<std::uint32_t>> dabOfPatches(const Project& project, const CaseSlide& slide,
                                                  const std::vector<SlideRect>& patches,
                                                  const Progress& progress);

} // namespace stainscope
