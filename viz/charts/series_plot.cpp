#include "viz/charts/series_plot.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QPainter>
#include <QValueAxis>

#include <algorithm>

namespace stainscope {
namespace {

void addAxis(QChart& chart, Qt::Alignment side, const AxisScale& scale) {
    auto* axis = new QValueAxis;
    chart.addAxis(axis, side);
    for (QAbstractSeries* series : chart.series())
        series->attachAxis(axis);
    axis->setRange(scale.min, scale.max);
    axis->hide(); // It would not follow a fixed plot area.
}

} // namespace

QPointF SeriesPlot::at(QPointF value) const {
    return {area.left() + x.share(value.x()) * area.width(),
            area.bottom() - y.share(value.y()) * area.height()};
}

void SeriesPlot::paint(const ChartCanvas& canvas,
                       const std::vector<QAbstractSeries*>& series) const {
    QGraphicsScene scene;
    auto* chart = new QChart;
    scene.addItem(chart);
    chart->setBackgroundVisible(false);
    chart->legend()->hide();
    for (QAbstractSeries* one : series)
        chart->addSeries(one);
    if (!area.isValid())
        return;

    canvas.painter.setPen(canvas.ink(0.1));
    if (grid.testFlag(Qt::Horizontal))
        for (const double tick : x.ticks())
            canvas.painter.drawLine(at({tick, y.min}), at({tick, y.max}));
    if (grid.testFlag(Qt::Vertical))
        for (const double tick : y.ticks())
            canvas.painter.drawLine(at({x.min, tick}), at({x.max, tick}));

    addAxis(*chart, Qt::AlignBottom, x);
    addAxis(*chart, Qt::AlignLeft, y);
    const QMarginsF margins(2, 2, 2, 2);
    const QRectF whole({}, area.marginsAdded(margins).size());
    chart->setGeometry(whole);
    chart->setPlotArea(whole.marginsRemoved(margins));
    chart->layout()->activate();
    scene.render(&canvas.painter, area.marginsAdded(margins), whole, Qt::IgnoreAspectRatio);
}

void SeriesPlot::paintReference(const ChartCanvas& canvas, QPointF from, QPointF to) const {
    canvas.painter.setPen(QPen(canvas.ink(0.7), 1, Qt::DashLine));
    canvas.painter.drawLine(at(from), at(to));
}

SeriesPlot paintValueAxes(ChartCanvas& canvas, const ChartAxis& xAxis, ValueRange xs,
                          const ChartAxis& yAxis, ValueRange ys, bool isSquare) {
    canvas.take(Qt::TopEdge, textHeight() / 2);
    const QRectF xTitle = canvas.takeTitle(Qt::BottomEdge, xAxis.title);
    canvas.take(Qt::BottomEdge, textHeight(), chartGap);
    const QRectF yTitle = canvas.takeTitle(Qt::LeftEdge, yAxis.title);
    const auto y = AxisScale::fit(yAxis, ys, canvas.free.height() / 34);
    canvas.take(Qt::LeftEdge, y.widestLabel(), chartGap + 1);
    const double room =
        isSquare ? std::min(canvas.free.width(), canvas.free.height()) : canvas.free.width();
    const auto x = AxisScale::fit(xAxis, xs, room / (isSquare ? 34 : 45));
    canvas.take(Qt::RightEdge, x.widestLabel() / 2);

    SeriesPlot plot{canvas.free, x, y, Qt::Horizontal | Qt::Vertical};
    if (isSquare)
        plot.area.setSize(QSizeF(1, 1).scaled(plot.area.size(), Qt::KeepAspectRatio));
    canvas.paintTicks(Qt::BottomEdge, plot.area, x);
    canvas.paintTicks(Qt::LeftEdge, plot.area, y);
    canvas.paintTitle(xTitle.translated(0, plot.area.bottom() - canvas.free.bottom()), plot.area,
                      xAxis.title);
    canvas.paintTitle(yTitle, plot.area, yAxis.title);
    return plot;
}

AxisScale categoryScale(std::size_t count) {
    return {-0.5, static_cast<double>(std::max<std::size_t>(count, 1)) - 0.5};
}

} // namespace stainscope
