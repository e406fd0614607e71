#include "viz/charts/paint_chart.h"

#include "viz/charts/chart_canvas.h"
#include "viz/figures/plain_text.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stainscope {
namespace {

constexpr double margin = 4;

PlainText titleOf(const Chart& chart) {
    return {std::visit([](const auto& kind) { return kind.title; }, chart), 13, true};
}

double titleHeight(const Chart& chart, double width) {
    const PlainText title = titleOf(chart);
    return title.text.isEmpty() ? 0 : title.size(width).height() + chartGap;
}

Figure chartPanel(const Chart& chart, double width) {
    const QRectF area(0, 0, width, preferredHeight(chart, width));
    // Labels wrap and turn, up to a point.
    const double narrowest = 0.75 * preferredWidth(chart);
    return {
        .size = area.size(),
        .paint = [=](QPainter& painter) { paintChart(painter, area, chart); },
        .atWidth = [=](double wanted) { return chartPanel(chart, std::max(wanted, narrowest)); }};
}

} // namespace

std::vector<ChartTarget> paintChart(QPainter& painter, const QRectF& area, const Chart& chart,
                                    const ChartTheme& theme) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(area, theme.background);
    ChartCanvas canvas{painter, theme, area.adjusted(margin, margin, -margin, -margin), {}};
    painter.setPen(theme.text);
    titleOf(chart).paint(painter, canvas.take(Qt::TopEdge, titleHeight(chart, canvas.free.width())),
                         Qt::AlignLeft);
    std::visit([&](const auto& kind) { paintBody(canvas, kind); }, chart);
    painter.restore();
    return std::move(canvas.targets);
}

double preferredWidth(const Chart& chart) {
    return std::ceil(2 * margin +
                     std::visit([](const auto& kind) { return bodyWidth(kind); }, chart));
}

double preferredHeight(const Chart& chart, double width) {
    const double inner = width - 2 * margin;
    return std::ceil(2 * margin + titleHeight(chart, inner) +
                     std::visit([&](const auto& kind) { return bodyHeight(kind, inner); }, chart));
}

Figure chartFigure(const Chart& chart) {
    return chartGrid({chart}, 1);
}

Figure chartGrid(const std::vector<Chart>& charts, int columns) {
    double width = 0;
    for (const Chart& chart : charts)
        width = std::max(width, preferredWidth(chart));
    std::vector<Figure> panels;
    for (const Chart& chart : charts)
        panels.push_back(chartPanel(chart, width));
    return figureGrid(std::move(panels), columns);
}

} // namespace stainscope
