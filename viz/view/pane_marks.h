#pragma once

#include "viz/view/colours.h"
#include "viz/view/scene.h"

#include <QPolygonF>

class QPainter;

namespace stainscope {

struct ScaleBar {
    double points = 0;
    QString label;
};

/// The longest of 1, 2 or 5 times a power of ten micrometres that fits in `maxPoints`.
ScaleBar scaleBarFor(double micronsPerPoint, double maxPoints);

/// Nothing where the slide's µm/px is unknown.
void paintScaleBar(QPainter& painter, const CaseSlide& slide, const PaneGeometry& pane);

/// The selected patch, or with dashes the same place on another slide.
void paintSelection(QPainter& painter, const Scene& scene, const PaneGeometry& pane);

/// A closed line with a dark casing, which shows on any tissue and any heatmap.
void paintOutline(QPainter& painter, const QPolygonF& outline, const QColor& colour,
                  Qt::PenStyle style = Qt::SolidLine);

/// The regions that the user drew in or out of the slide's tissue.
void paintDrawnRegions(QPainter& painter, const CaseSlide& slide, const PaneGeometry& pane);
QColor drawnRegionColour(bool isTissue);

} // namespace stainscope
