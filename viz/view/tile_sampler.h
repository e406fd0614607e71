#pragma once

#include "viz/view/pixel_mesh.h"
#include "viz/view/visible_tiles.h"

#include <QImage>

namespace stainscope {

/// A premultiplied colour laid over another.
inline QRgb over(QRgb top, QRgb below) {
    const QRgb share = 256 - (top >> 24U);
    return top + ((((below & 0xFF00FFU) * share) >> 8U) & 0xFF00FFU) +
           ((((below >> 8U) & 0xFF00FFU) * share) & 0xFF00FF00U);
}

/// An opaque picture of the mesh's size, sampled bilinearly, with `ground` where nothing was
/// scanned or nothing has been loaded.
///
/// QPainter could draw the tiles one by one, but it leaves seams between turned tiles, paints
/// stand-ins twice over, and cannot follow a warp. This writes each pixel once.
QImage sampleTiles(const VisibleTiles& tiles, const PixelMesh& mesh, QRgb ground);

} // namespace stainscope
