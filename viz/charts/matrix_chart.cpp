#include "viz/charts/chart_canvas.h"
#include "viz/figures/plain_text.h"
#include "viz/view/colours.h"

#include <QLinearGradient>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

constexpr double barHeight = 8;
constexpr double widestCell = 96;

double titleRoom(const QString& title) {
    return title.isEmpty() ? 0 : textHeight() + chartGap;
}

/// Where the parts of a matrix go, in a chart of some width.
struct MatrixLayout {
    double labelWidth = 0;
    double labelHeight = 0;
    QSizeF cell;
    /// Of all but the cells.
    double frameHeight = 0;

    MatrixLayout(const MatrixChart& chart, double width)
        : labelWidth(rowLabelWidth(chart.rows, width)) {
        const double room = width - titleRoom(chart.rowTitle) - labelWidth - chartGap;
        const auto columns = static_cast<double>(std::max<qsizetype>(chart.columns.size(), 1));
        cell.setWidth(
            std::min(room / columns, std::max(widestCell, columnLabelWidth(chart.columns))));
        cell.setHeight(std::max(std::min(0.7 * cell.width(), 48.0),
                                rowLabelHeight(chart.rows, labelWidth) + 4));
        labelHeight = columnLabelHeight(chart.columns, cell.width());
        frameHeight = labelHeight + titleRoom(chart.columnTitle) + barHeight + textHeight() +
                      titleRoom(chart.axis.title) + 4 * chartGap;
    }
};

ValueRange rangeOf(const MatrixChart& chart) {
    ValueRange range;
    if (chart.scale != MatrixChart::Scale::Sequential)
        range.add(0);
    for (const double value : chart.values) {
        range.add(value);
        if (chart.scale == MatrixChart::Scale::Diverging)
            range.add(-value);
    }
    if (chart.scale == MatrixChart::Scale::Diverging && range.high == 0)
        return {-1, 1};
    return range;
}

QColor colourAt(const MatrixChart& chart, double share) {
    share = std::clamp(share, 0.0, 1.0);
    return chart.scale == MatrixChart::Scale::Diverging ? divergingColour(2 * share - 1)
                                                        : sequentialColour(share);
}

QString textOf(const MatrixChart& chart, double value) {
    const bool rise = chart.scale == MatrixChart::Scale::Diverging && value > 0;
    return (rise ? "+" : "") + formatValue(value, chart.decimals);
}

double widestValue(const MatrixChart& chart, int pixelSize) {
    double width = 0;
    for (const double value : chart.values)
        width = std::max(width, PlainText{textOf(chart, value), pixelSize}.size().width());
    return width;
}

void paintCells(ChartCanvas& canvas, const MatrixChart& chart, const AxisScale& scale,
                const QRectF& first) {
    // Values that would be too small to read are left to the colours and tooltips.
    int pixelSize = 12;
    while (pixelSize >= 8 && widestValue(chart, pixelSize) + 3 > first.width())
        --pixelSize;
    const auto cellAt = [&](QPoint place) {
        return first.translated(place.x() * first.width(), place.y() * first.height());
    };

    for (int row = 0; row < chart.rows.size(); ++row) {
        for (int column = 0; column < chart.columns.size(); ++column) {
            const double value = chart.values.at(row * chart.columns.size() + column);
            const QRectF cell = cellAt({column, row});
            const QColor fill =
                std::isfinite(value) ? colourAt(chart, scale.share(value)) : canvas.ink(0.08);
            canvas.painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), fill);
            canvas.painter.setPen(qGray(fill.rgb()) > 125 ? Qt::black : Qt::white);
            if (pixelSize >= 8)
                PlainText{textOf(chart, value), pixelSize}.paint(canvas.painter, cell,
                                                                 Qt::AlignCenter);
            const QString rowName = (chart.rowTitle + ' ' + chart.rows[row]).trimmed();
            const QString columnName = (chart.columnTitle + ' ' + chart.columns[column]).trimmed();
            canvas.targets.push_back(
                {cell, {row, column}, rowName + ", " + columnName + ": " + textOf(chart, value)});
        }
    }

    canvas.painter.setBrush(Qt::NoBrush);
    for (const QPoint place : chart.marked) {
        canvas.painter.setPen(QPen(Qt::white, 2));
        canvas.painter.drawRect(cellAt(place).adjusted(2, 2, -2, -2));
        canvas.painter.setPen(QPen(Qt::black, 2));
        canvas.painter.drawRect(cellAt(place));
    }
}

void paintColourBar(const ChartCanvas& canvas, const MatrixChart& chart, const AxisScale& scale,
                    const QRectF& bar) {
    QLinearGradient gradient(bar.topLeft(), bar.topRight());
    constexpr int stops = 16;
    for (int i = 0; i <= stops; ++i)
        gradient.setColorAt(1.0 * i / stops, colourAt(chart, 1.0 * i / stops));
    canvas.painter.fillRect(bar, gradient);
    canvas.paintTicks(Qt::BottomEdge, bar, scale);
}

} // namespace

double bodyWidth(const MatrixChart& chart) {
    const double cell =
        std::max({46.0, widestValue(chart, 12) + 10, columnLabelWidth(chart.columns)});
    return std::max(240.0, titleRoom(chart.rowTitle) + rowLabelWidth(chart.rows, 500) + chartGap +
                               cell * static_cast<double>(chart.columns.size()));
}

double bodyHeight(const MatrixChart& chart, double width) {
    const MatrixLayout layout(chart, width);
    return layout.frameHeight + layout.cell.height() * static_cast<double>(chart.rows.size());
}

void paintBody(ChartCanvas& canvas, const MatrixChart& chart) {
    if (chart.values.empty())
        return;
    MatrixLayout layout(chart, canvas.free.width());
    const auto rows = static_cast<double>(chart.rows.size());
    layout.cell.setHeight(
        std::clamp((canvas.free.height() - layout.frameHeight) / rows, 1.0, layout.cell.height()));
    canvas.free.setHeight(layout.frameHeight + rows * layout.cell.height());

    const QRectF barTitle = canvas.takeTitle(Qt::BottomEdge, chart.axis.title);
    canvas.take(Qt::BottomEdge, textHeight(), chartGap);
    QRectF bar = canvas.take(Qt::BottomEdge, barHeight, 2 * chartGap);
    const QRectF columnTitle = canvas.takeTitle(Qt::TopEdge, chart.columnTitle);
    const QRectF rowTitle = canvas.takeTitle(Qt::LeftEdge, chart.rowTitle);
    const QRectF columnLabels = canvas.take(Qt::TopEdge, layout.labelHeight, chartGap);
    const QRectF rowLabels = canvas.take(Qt::LeftEdge, layout.labelWidth, chartGap);
    QRectF cells = canvas.free;
    cells.setWidth(layout.cell.width() * static_cast<double>(chart.columns.size()));

    // The bar is set in, so that the labels at its ends stay inside the chart.
    bar.setLeft(cells.left() + 18);
    bar.setWidth(std::min(std::max(cells.width(), 170.0), canvas.free.width()) - 36);
    const auto scale = AxisScale::fit(chart.axis, rangeOf(chart), bar.width() / 48);

    canvas.paintTitle(columnTitle, cells, chart.columnTitle);
    canvas.paintTitle(rowTitle, cells, chart.rowTitle);
    canvas.paintColumnLabels(columnLabels, cells, chart.columns);
    canvas.paintRowLabels(rowLabels, cells, chart.rows);
    paintCells(canvas, chart, scale, QRectF(cells.topLeft(), layout.cell));
    paintColourBar(canvas, chart, scale, bar);
    canvas.paintTitle(barTitle, bar, chart.axis.title);
}

} // namespace stainscope
