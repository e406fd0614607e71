#include "viz/charts/chart_canvas.h"
#include "viz/charts/series_plot.h"

#include <QLineSeries>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace stainscope {
namespace {

bool isMissing(QPointF point) {
    return !std::isfinite(point.x() + point.y());
}

QPen penOf(const LineChart::Line& line) {
    QPen pen(line.colour, 1.8, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    if (line.style == LineChart::Style::Dashed) {
        pen.setDashPattern({3, 2});
    } else if (line.style == LineChart::Style::Faint) {
        QColor faint = line.colour;
        faint.setAlphaF(0.4F);
        pen.setColor(faint);
        pen.setWidthF(1);
    }
    return pen;
}

std::vector<LegendEntry> legendOf(const LineChart& chart) {
    std::vector<LegendEntry> entries;
    for (const LineChart::Line& line : chart.lines)
        if (!line.name.isEmpty())
            entries.push_back({line.name, penOf(line)});
    return entries;
}

void paintBand(ChartCanvas& canvas, const SeriesPlot& plot, const LineChart::Line& line) {
    QColor colour = line.colour;
    colour.setAlphaF(0.5F);
    canvas.painter.setPen(QPen(colour, 1));
    QPolygonF band;
    for (const auto& [point, interval] : std::views::zip(line.points, line.intervals)) {
        if (!std::isfinite(interval.first + interval.second))
            continue;
        band.prepend(plot.at({point.x(), interval.first}));
        band.append(plot.at({point.x(), interval.second}));
        canvas.painter.drawLine(band.front(), band.back());
    }
    colour.setAlphaF(0.16F);
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(colour);
    canvas.painter.drawPolygon(band);
}

void addPoints(ChartCanvas& canvas, const SeriesPlot& plot, const LineChart& chart, int series) {
    const LineChart::Line& line = chart.lines[series];
    const auto describe = [](const ChartAxis& axis, double value) {
        return axis.title + ' ' + formatValue(value, axis.whole ? 0 : 3);
    };
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(line.colour);
    for (int i = 0; i < line.points.size(); ++i) {
        const QPointF value = line.points[i];
        if (isMissing(value) || !plot.area.adjusted(-1, -1, 1, 1).contains(plot.at(value)))
            continue;
        if (line.style == LineChart::Style::Dotted || line.points.size() == 1)
            canvas.painter.drawEllipse(plot.at(value), 3, 3);
        QStringList lines{line.name, describe(chart.x, value.x()), describe(chart.y, value.y())};
        if (i < std::ssize(line.intervals))
            lines << QObject::tr("%1 to %2")
                         .arg(formatValue(line.intervals[i].first, 3),
                              formatValue(line.intervals[i].second, 3));
        canvas.targets.push_back({QRectF(plot.at(value) - QPointF(5, 5), QSizeF(10, 10)),
                                  {series, i},
                                  lines.join('\n').trimmed()});
    }
}

} // namespace

double bodyWidth(const LineChart& chart) {
    return chart.diagonal ? 310 : 420;
}

double bodyHeight(const LineChart& chart, double width) {
    return legendHeightFor(legendOf(chart), width) +
           (chart.diagonal ? std::min(width, 420.0) - 12 : 230);
}

void paintBody(ChartCanvas& canvas, const LineChart& chart) {
    ValueRange xs;
    ValueRange ys;
    std::vector<QAbstractSeries*> series;
    for (const LineChart::Line& line : chart.lines) {
        QList<QPointF> points = line.points;
        points.removeIf(isMissing);
        for (const QPointF point : points) {
            xs.add(point.x());
            ys.add(point.y());
        }
        for (const auto& [low, high] : line.intervals) {
            ys.add(low);
            ys.add(high);
        }
        auto* curve = new QLineSeries;
        curve->replace(points);
        curve->setPen(penOf(line));
        series.push_back(curve);
    }

    canvas.addLegend(legendOf(chart));
    const SeriesPlot plot =
        paintValueAxes(canvas, chart.x, xs, chart.y, ys.padded(0.05), chart.diagonal);
    for (const LineChart::Line& line : chart.lines)
        paintBand(canvas, plot, line);
    plot.paint(canvas, series);
    if (chart.diagonal) {
        const double from = std::max(plot.x.min, plot.y.min);
        const double to = std::min(plot.x.max, plot.y.max);
        plot.paintReference(canvas, {from, from}, {to, to});
    }
    for (int i = 0; i < std::ssize(chart.lines); ++i)
        addPoints(canvas, plot, chart, i);
}

} // namespace stainscope
