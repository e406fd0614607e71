#pragma once

#include "viz/charts/chart_canvas.h"

#include <vector>

class QAbstractSeries;

namespace stainscope {

/// The rectangle in which Qt Charts paints series, over a grid.
struct SeriesPlot {
    QRectF area;
    AxisScale x;
    AxisScale y;
    /// The axes whose ticks get grid lines.
    Qt::Orientations grid;

    [[nodiscard]] QPointF at(QPointF value) const;

    /// Takes the series, and deletes them.
    void paint(const ChartCanvas& canvas, const std::vector<QAbstractSeries*>& series) const;
    /// A dashed line between two pairs of values.
    void paintReference(const ChartCanvas& canvas, QPointF from, QPointF to) const;
};

/// For `count` categories, which Qt Charts puts at 0, 1, 2 and so on.
AxisScale categoryScale(std::size_t count);

} // namespace stainscope
