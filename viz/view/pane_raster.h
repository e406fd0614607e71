#pragma once

#include "viz/view/colours.h"
#include "viz/view/scene.h"
#include "viz/view/visible_tiles.h"

#include <QImage>

#include <functional>

class QPainter;

namespace stainscope {

/// The one difference between screen and figure: the screen makes do with the tiles that it has,
/// and a figure waits for them.
using TileSupply = std::function<VisibleTiles(std::size_t slide, const PixelMesh& mesh)>;

/// Reads what each picture needs, and keeps little. `slides` must outlive it.
TileSupply waitingTileSupply(const CaseSlides& slides, const Progress& progress = {},
                             TileColours colours = TileColours::ForDisplay);

/// Those that paintTissue() needs for the scene.
TileColours tileColoursOf(const Scene& scene);

/// Paints a pane's tissue and tints, pixel for pixel on the painter's device.
void paintTissue(QPainter& painter, const Scene& scene, const Pane& pane, const QRectF& frame,
                 const TileSupply& supply, const ViewColours& colours);

} // namespace stainscope
