#pragma once

#include "viz/charts/chart.h"
#include "viz/figures/figure.h"

#include <QColor>
#include <QRectF>

#include <vector>

class QPainter;

namespace stainscope {

/// The default is ink on paper.
struct ChartTheme {
    QColor background = Qt::white;
    QColor text{0x1a, 0x1a, 0x1a};
};

/// Where a part of a chart was painted, and what to say of it.
struct ChartTarget {
    QRectF area;
    ChartHit hit;
    QString description;
};

/// Screen and export both paint through this. Like all of Qt Charts, it needs a QApplication and
/// its thread.
std::vector<ChartTarget> paintChart(QPainter& painter, const QRectF& area, const Chart& chart,
                                    const ChartTheme& theme = {});

/// The width at which the chart has room for all its labels.
double preferredWidth(const Chart& chart);
double preferredHeight(const Chart& chart, double width);

/// On paper, at its preferred size.
Figure chartFigure(const Chart& chart);
/// The same for several, all of one width.
Figure chartGrid(const std::vector<Chart>& charts, int columns);

} // namespace stainscope
