#pragma once

#include "viz/view/colours.h"
#include "viz/view/heatmap.h"

#include <QRectF>

class QPainter;

namespace stainscope {

/// The height of a legend, in points. It needs a width of about 500.
constexpr double legendHeight = 30;

/// One line: the title, the colour scale with its raw range and threshold, the key to dropped
/// patches, and a warning if the map is flat.
void paintLegend(QPainter& painter, const QRectF& area, const Heatmap& heatmap,
                 const HeatmapStyle& style, const ViewColours& colours = {});

/// The tints that tell what a tissue mask left out, by Ground.
Tints tissueMaskTints();
/// One line that names them.
void paintTissueMaskLegend(QPainter& painter, const QRectF& area, const ViewColours& colours = {});

} // namespace stainscope
