#pragma once

#include "viz/figures/figure.h"

#include <vector>

namespace stainscope {

struct SheetLayout {
    double millimetres = 183;
    /// The most panels in a row. One that would be illegible takes the room of several.
    int columns = 2;
    bool capitals = true;
};

struct PanelSheet {
    Figure figure;
    /// The size of labels on paper, in the panel that had to shrink most.
    double labelPoints = 0;
};

/// Lettered panels, exactly as wide as a journal's column. Each is laid out afresh for its room,
/// so that all their labels come out at 7 pt if they can. Call it on the application's thread.
PanelSheet panelSheet(const std::vector<Figure>& panels, const SheetLayout& layout);

/// A to Z, then AA.
QString panelLetter(std::size_t index, bool isCapital = true);

} // namespace stainscope
