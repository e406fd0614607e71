#pragma once

#include "core/cohort/annotations/roi.h"
#include "viz/view/overlay.h"

#include <QColor>
#include <QPolygonF>
#include <QString>

#include <vector>

namespace stainscope {

struct RoiStyle {
    enum class Weight {
        /// One pixel and no smoothing: many times quicker.
        Hairline,
        Plain,
        Selected,
    };

    QColor colour;
    Weight weight = Weight::Plain;
    Qt::PenStyle line = Qt::SolidLine;
    bool isFilled = false;
};

/// In points.
constexpr double markerRadius = 4;

/// Each ring or line on the screen, without the vertices that make no difference within the pane.
std::vector<QPolygonF> ringsOnScreen(const Roi& roi, const PaneGeometry& pane);

/// `roi` is in the pixels of the pane's slide.
void paintRoi(QPainter& painter, const Roi& roi, const PaneGeometry& pane, const RoiStyle& style);

/// Plain text on a plate above the shape, or above the middle of a ruler.
void paintRoiLabel(QPainter& painter, const Roi& roi, const PaneGeometry& pane,
                   const QString& text);

} // namespace stainscope
