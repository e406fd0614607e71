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

/// Paints two axes of numbers with their titles, and gives the rest of the canvas to the plot.
SeriesPlot paintValueAxes(ChartCanvas& canvas, const ChartAxis& xAxis, ValueRange xs,
                          const ChartAxis& yAxis, ValueRange ys, bool isSquare = false);

/// For `count` categories, which Qt Charts puts at 0, 1, 2 and so on.
AxisScale categoryScale(std::size_t count);

} // namespace stainscope
