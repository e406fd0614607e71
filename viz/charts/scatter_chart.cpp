#include "viz/charts/chart_canvas.h"
#include "viz/charts/series_plot.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

std::vector<LegendEntry> legendOf(const ScatterChart& chart) {
    std::vector<LegendEntry> entries;
    for (const ScatterChart::Group& group : chart.groups)
        entries.push_back(
            {(group.name + "  " + group.note).trimmed(), QPen(group.colour, 1, Qt::NoPen)});
    return entries;
}

void addPoint(ChartCanvas& canvas, const SeriesPlot& plot, const ScatterChart& chart,
              const ChartHit& hit, bool isCrowded) {
    const ScatterChart::Group& group = chart.groups[hit.series];
    const QPointF value = group.points[hit.index];
    if (!std::isfinite(value.x() + value.y()))
        return;
    const QPointF place = plot.at(value);
    const double radius = isCrowded ? 1.7 : 2.5;
    QColor colour = group.colour;
    colour.setAlphaF(isCrowded ? 0.55F : 0.75F);
    canvas.painter.setBrush(colour);
    canvas.painter.drawEllipse(place, radius, radius);
    canvas.targets.push_back(
        {QRectF(place - QPointF(5, 5), QSizeF(10, 10)), hit,
         group.name + '\n' + chart.x.title + ": " + formatValue(value.x(), plot.x.decimals() + 1) +
             '\n' + chart.y.title + ": " + formatValue(value.y(), plot.y.decimals() + 1)});
}

} // namespace

double bodyWidth(const ScatterChart& /*chart*/) {
    return 420;
}

double bodyHeight(const ScatterChart& chart, double width) {
    return legendHeightFor(legendOf(chart), width) + std::clamp(0.75 * width, 200.0, 300.0);
}

void paintBody(ChartCanvas& canvas, const ScatterChart& chart) {
    ValueRange xs;
    ValueRange ys;
    qsizetype longest = 0;
    for (const ScatterChart::Group& group : chart.groups) {
        longest = std::max(longest, group.points.size());
        for (const QPointF point : group.points) {
            xs.add(point.x());
            ys.add(point.y());
        }
    }
    canvas.addLegend(legendOf(chart));
    const SeriesPlot plot =
        paintValueAxes(canvas, chart.x, xs.padded(0.03), chart.y, ys.padded(0.05));
    // The grid alone: Qt Charts would make a graphics item of every point.
    plot.paint(canvas, {});

    canvas.painter.setPen(Qt::NoPen);
    for (int index = 0; index < longest; ++index)
        for (int group = 0; group < std::ssize(chart.groups); ++group)
            if (index < chart.groups[group].points.size())
                addPoint(canvas, plot, chart, {group, index}, longest > 150);
    if (chart.marked) {
        canvas.painter.setPen(QPen(canvas.ink(), 1.5));
        canvas.painter.setBrush(Qt::NoBrush);
        canvas.painter.drawEllipse(
            plot.at(chart.groups.at(chart.marked->y()).points.at(chart.marked->x())), 5, 5);
    }
}

} // namespace stainscope
