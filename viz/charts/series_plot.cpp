#include "viz/charts/series_plot.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QGraphicsScene>
#include <QPainter>
#include <QValueAxis>

#include <algorithm>

namespace stainscope {
namespace {

void addAxis(QChart& chart, Qt::Alignment side, const AxisScale& scale, const QPen& gridPen) {
    auto* axis = new QValueAxis;
    chart.addAxis(axis, side);
    for (QAbstractSeries* series : chart.series())
        series->attachAxis(axis);
    axis->setRange(scale.min, scale.max);
    axis->setTickAnchor(scale.ticks().empty() ? scale.min : scale.ticks().front());
    axis->setTickInterval(scale.step);
    axis->setTickType(QValueAxis::TicksDynamic);
    axis->setLabelsVisible(false);
    axis->setLineVisible(false);
    axis->setGridLinePen(gridPen);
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

    const auto gridPen = [&](Qt::Orientation axis) {
        return QPen(grid.testFlag(axis) ? canvas.ink(0.1) : QColor(Qt::transparent));
    };
    addAxis(*chart, Qt::AlignBottom, x, gridPen(Qt::Horizontal));
    addAxis(*chart, Qt::AlignLeft, y, gridPen(Qt::Vertical));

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

AxisScale categoryScale(std::size_t count) {
    return {-0.5, static_cast<double>(std::max<std::size_t>(count, 1)) - 0.5};
}

} // namespace stainscope
