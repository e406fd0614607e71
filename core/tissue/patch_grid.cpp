#include "core/tissue/patch_grid.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace stainscope {

std::optional<std::size_t> PatchGrid::patchAt(SlidePoint point) const {
    // Imported patches may overlap; the one whose centre is nearest wins.
    std::optional<std::size_t> found;
    for (std::size_t index = 0; index < corners.size(); ++index)
        if (patch(index).contains(point) && (!found || distance(patch(index).centre(), point) <
                                                           distance(patch(*found).centre(), point)))
            found = index;
    return found;
}

PatchGrid layPatches(const TissueMask& mask, double side, double minTissueShare) {
    const double columns = std::ceil(mask.area.width / side);
    const double rows = std::ceil(mask.area.height / side);
    if (!(side >= 1) || columns * rows > maxGridSquares)
        throw Error("Patches of {:.3g} px are too small for a slide of {:.0f} × {:.0f} px. Check "
                    "the µm/px of the slide and of the patches.",
                    side, mask.area.width, mask.area.height);

    PatchGrid grid{.side = side};
    // Allows for rounding, so that a share of 1 can be met, and never accepts bare glass.
    const double needed = std::max(minTissueShare - 1e-9, 1e-9);
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column) {
            const SlidePoint corner{mask.area.x + column * side, mask.area.y + row * side};
            if (mask.tissueShare({corner.x, corner.y, side, side}) >= needed)
                grid.corners.push_back(corner);
        }
    return grid;
}

} // namespace stainscope
