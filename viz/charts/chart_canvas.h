#pragma once

#include "viz/charts/axis_scale.h"
#include "viz/charts/paint_chart.h"

#include <QPen>
#include <QStringList>

#include <vector>

namespace stainscope {

constexpr double chartGap = 5;
/// Of one line of a chart's text.
double textHeight();

struct LegendEntry {
    QString name;
    /// A line in this pen or, for Qt::NoPen, a square in its colour.
    QPen pen;
};

double legendHeightFor(const std::vector<LegendEntry>& entries, double width);
/// The room for `labels` to the left of rows, if the chart is `width` wide.
double rowLabelWidth(const QStringList& labels, double width);
/// The height of a row that holds the highest of `labels`.
double rowLabelHeight(const QStringList& labels, double labelWidth);
/// The width of a column under which no label has to be turned.
double columnLabelWidth(const QStringList& labels);
/// The room for `labels` below or above columns of `columnWidth`.
double columnLabelHeight(const QStringList& labels, double columnWidth);

/// The part of a chart that is still empty. Labels take their room from its edges, and the plot
/// gets the rest. They are set here because Qt Charts would elide them and read them as HTML.
struct ChartCanvas {
    QPainter& painter;
    ChartTheme theme;
    QRectF free;
    std::vector<ChartTarget> targets;

    /// Returns the strip, and takes `gap` more.
    QRectF take(Qt::Edge edge, double depth, double gap = 0);
    /// The text colour, thinned towards the background.
    [[nodiscard]] QColor ink(double strength = 1) const;

    void addLegend(const std::vector<LegendEntry>& entries);
    /// Takes the room for an axis title. Paint it once the plot's place is known.
    QRectF takeTitle(Qt::Edge edge, const QString& title);

    // These paint in a strip that was taken earlier, in line with `plot`.
    void paintTitle(const QRectF& strip, const QRectF& plot, const QString& title) const;
    void paintTicks(Qt::Edge edge, const QRectF& plot, const AxisScale& scale) const;
    void paintRowLabels(const QRectF& strip, const QRectF& plot, const QStringList& labels) const;
    void paintColumnLabels(const QRectF& strip, const QRectF& plot,
                           const QStringList& labels) const;
};

// Each kind of chart, without its title.
void paintBody(ChartCanvas& canvas, const BarChart& chart);
void paintBody(ChartCanvas& canvas, const LineChart& chart);
void paintBody(ChartCanvas& canvas, const BoxChart& chart);
void paintBody(ChartCanvas& canvas, const MatrixChart& chart);
void paintBody(ChartCanvas& canvas, const ScatterChart& chart);
double bodyWidth(const BarChart& chart);
double bodyWidth(const LineChart& chart);
double bodyWidth(const BoxChart& chart);
double bodyWidth(const MatrixChart& chart);
double bodyWidth(const ScatterChart& chart);
double bodyHeight(const BarChart& chart, double width);
double bodyHeight(const LineChart& chart, double width);
double bodyHeight(const BoxChart& chart, double width);
double bodyHeight(const MatrixChart& chart, double width);
double bodyHeight(const ScatterChart& chart, double width);

} // namespace stainscope
