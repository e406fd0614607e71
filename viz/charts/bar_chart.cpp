#include "viz/charts/chart_canvas.h"
#include "viz/charts/series_plot.h"

#include <QBarSet>
#include <QHorizontalStackedBarSeries>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

QStringList labelsOf(const BarChart& chart) {
    QStringList labels;
    for (const BarChart::Bar& bar : chart.bars)
        labels << bar.label;
    return labels;
}

ValueRange rangeOf(const BarChart& chart) {
    ValueRange range{0, 0};
    range.add(chart.reference.value_or(0));
    for (const BarChart::Bar& bar : chart.bars) {
        range.add(bar.value);
        if (bar.interval) {
            range.add(bar.interval->first);
            range.add(bar.interval->second);
        }
    }
    return range.padded(0.04);
}

/// Qt Charts colours by set, so each bar is a set that is zero in the other rows.
QAbstractSeries* barSeries(const BarChart& chart) {
    auto* series = new QHorizontalStackedBarSeries;
    series->setBarWidth(0.66);
    auto row = std::ssize(chart.bars);
    for (const BarChart::Bar& bar : chart.bars) {
        QList<double> values(std::ssize(chart.bars));
        values[--row] = std::isfinite(bar.value) ? bar.value : 0;
        auto* set = new QBarSet({});
        set->append(values);
        set->setBrush(bar.colour);
        set->setPen(QPen(Qt::transparent));
        series->append(set);
    }
    return series;
}

void paintInterval(const ChartCanvas& canvas, QPointF from, QPointF to) {
    const QPointF cap(0, 3);
    canvas.painter.setPen(canvas.ink());
    canvas.painter.drawLines(
        QList<QLineF>{{from, to}, {from - cap, from + cap}, {to - cap, to + cap}});
}

} // namespace

double bodyWidth(const BarChart& chart) {
    return 270 + rowLabelWidth(labelsOf(chart), 500);
}

double bodyHeight(const BarChart& chart, double width) {
    const QStringList labels = labelsOf(chart);
    const double row = rowLabelHeight(labels, rowLabelWidth(labels, width)) + 8;
    const int linesBelow = chart.axis.title.isEmpty() ? 1 : 2;
    return row * static_cast<double>(labels.size()) + linesBelow * (textHeight() + chartGap);
}

void paintBody(ChartCanvas& canvas, const BarChart& chart) {
    const QStringList labels = labelsOf(chart);
    const int decimals = chart.axis.whole ? 0 : chart.decimals;
    QStringList values;
    for (const BarChart::Bar& bar : chart.bars)
        values << formatValue(bar.value, decimals);

    const QRectF whole = canvas.free;
    // At least the room for the half of a tick label that overhangs the plot.
    const auto columnFor = [&](const QStringList& texts) {
        return std::max(12.0, rowLabelWidth(texts, whole.width()));
    };
    const QRectF titleStrip = canvas.takeTitle(Qt::BottomEdge, chart.axis.title);
    canvas.take(Qt::BottomEdge, textHeight(), chartGap);
    const QRectF labelStrip = canvas.take(Qt::LeftEdge, columnFor(labels), chartGap + 1);
    const QRectF valueStrip = canvas.take(Qt::RightEdge, columnFor(values), chartGap + 1);
    const SeriesPlot plot{canvas.free,
                          AxisScale::fit(chart.axis, rangeOf(chart), canvas.free.width() / 45),
                          categoryScale(chart.bars.size()), Qt::Horizontal};

    plot.paint(canvas, {barSeries(chart)});
    if (chart.reference)
        plot.paintReference(canvas, {*chart.reference, plot.y.min}, {*chart.reference, plot.y.max});
    canvas.paintTicks(Qt::BottomEdge, plot.area, plot.x);
    canvas.paintTitle(titleStrip, plot.area, chart.axis.title);
    canvas.paintRowLabels(labelStrip, plot.area, labels);
    canvas.paintRowLabels(valueStrip, plot.area, values);

    for (int i = 0; i < labels.size(); ++i) {
        const BarChart::Bar& bar = chart.bars[i];
        const auto row = static_cast<double>(labels.size() - 1 - i);
        QString description = bar.label + ": " + formatValue(bar.value, decimals);
        if (bar.interval && std::isfinite(bar.interval->first + bar.interval->second)) {
            const auto [low, high] = *bar.interval;
            paintInterval(canvas, plot.at({low, row}), plot.at({high, row}));
            description +=
                QString(" [%1, %2]").arg(formatValue(low, decimals), formatValue(high, decimals));
        }
        const QRectF area(QPointF(whole.left(), plot.at({0, row + 0.5}).y()),
                          QPointF(whole.right(), plot.at({0, row - 0.5}).y()));
        canvas.targets.push_back({area, {.index = i}, description});
    }
}

} // namespace stainscope
