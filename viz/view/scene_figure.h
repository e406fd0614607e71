#pragma once

#include "core/base/progress.h"
#include "viz/view/scene.h"

#include <QRectF>

class QPainter;

// Figures need no display, and may be painted on any thread. They wait for the slides' files.
namespace stainscope {

/// In points, with captions and legend.
QSizeF sceneFigureSize(const Scene& scene);

/// Paints the panes with their captions, heatmap, overlays, scale bars and legend, scaled to fit
/// `area`. Tissue is read afresh, at the resolution of the painter's device if that is an image,
/// and at 300 dpi for SVG and PDF. Captions name stains and never the patient or a file.
void paintSceneFigure(QPainter& painter, const QRectF& area, const Scene& scene,
                      const Progress& progress = {});

} // namespace stainscope
