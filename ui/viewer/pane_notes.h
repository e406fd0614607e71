#pragma once

#include "viz/view/scene_painter.h"

namespace stainscope {

/// The caption of a pane on screen: its alignment, scale and damage.
PaneNotes paneNotes(const Scene& scene, const Pane& pane, std::size_t damagedTiles);

/// The same in full, for a tooltip. Plain text, a fact a line.
QString paneDescription(const Scene& scene, const Pane& pane, std::size_t damagedTiles);

} // namespace stainscope
