#include "viz/charts/chart_canvas.h"

#include "viz/figures/plain_text.h"

#include <QPainter>

#include <algorithm>

namespace stainscope {
namespace {

constexpr double longestLabel = 150;
constexpr double keyWidth = 16;

double largest(const QStringList& labels, const auto& measure) {
    double most = 0;
    for (const QString& label : labels)
        most = std::max(most, measure(PlainText{label}));
    return most;
}

double widestLabel(const QStringList& labels) {
    return largest(labels, [](const PlainText& text) { return text.size(longestLabel).width(); });
}

bool mustTurn(const QStringList& labels, double columnWidth) {
    return columnLabelWidth(labels) > columnWidth + 0.5;
}

/// Each entry's key and name, flowing in lines from (0, 0).
std::vector<QRectF> flowLegend(const std::vector<LegendEntry>& entries, double width) {
    std::vector<QRectF> places;
    QPointF next;
    double bottom = 0;
    for (const LegendEntry& entry : entries) {
        const double indent = keyWidth + chartGap;
        const QSizeF size = PlainText{entry.name}.size(width - indent) + QSizeF(indent, 0);
        if (next.x() + size.width() > width)
            next = {0, bottom};
        places.emplace_back(next, size);
        next.rx() += size.width() + 3 * chartGap;
        bottom = std::max(bottom, places.back().bottom() + 2);
    }
    return places;
}

} // namespace

double textHeight() {
    return PlainText{"0"}.size().height();
}

double legendHeightFor(const std::vector<LegendEntry>& entries, double width) {
    double height = 0;
    for (const QRectF& place : flowLegend(entries, width))
        height = std::max(height, place.bottom() + chartGap);
    return height;
}

double rowLabelWidth(const QStringList& labels, double width) {
    return std::min(widestLabel(labels), 0.35 * width);
}

double rowLabelHeight(const QStringList& labels, double labelWidth) {
    return largest(labels, [&](const PlainText& text) { return text.size(labelWidth).height(); });
}

double columnLabelWidth(const QStringList& labels) {
    const double word = largest(labels, [](const PlainText& text) { return text.widestWord(); });
    return std::min(word, longestLabel) + chartGap;
}

double columnLabelHeight(const QStringList& labels, double columnWidth) {
    return mustTurn(labels, columnWidth) ? widestLabel(labels)
                                         : rowLabelHeight(labels, columnWidth - 4);
}

QRectF ChartCanvas::take(Qt::Edge edge, double depth, double gap) {
    QRectF strip = free;
    switch (edge) {
    case Qt::TopEdge:
        strip.setHeight(depth);
        free.setTop(strip.bottom() + gap);
        break;
    case Qt::BottomEdge:
        strip.setTop(strip.bottom() - depth);
        free.setBottom(strip.top() - gap);
        break;
    case Qt::LeftEdge:
        strip.setWidth(depth);
        free.setLeft(strip.right() + gap);
        break;
    case Qt::RightEdge:
        strip.setLeft(strip.right() - depth);
        free.setRight(strip.left() - gap);
        break;
    }
    return strip;
}

QColor ChartCanvas::ink(double strength) const {
    const auto mix = [&](int ground, int text) {
        return qRound(ground + strength * (text - ground));
    };
    return {mix(theme.background.red(), theme.text.red()),
            mix(theme.background.green(), theme.text.green()),
            mix(theme.background.blue(), theme.text.blue())};
}

void ChartCanvas::addLegend(const std::vector<LegendEntry>& entries) {
    const QRectF strip = take(Qt::TopEdge, legendHeightFor(entries, free.width()));
    const std::vector<QRectF> places = flowLegend(entries, strip.width());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const QRectF place = places[i].translated(strip.topLeft());
        const QPointF key = place.topLeft() + QPointF(0, textHeight() / 2);
        if (entries[i].pen.style() == Qt::NoPen) {
            painter.fillRect(QRectF(key + QPointF(keyWidth - 10, -5), QSizeF(10, 10)),
                             entries[i].pen.color());
        } else {
            painter.setPen(entries[i].pen);
            painter.drawLine(key, key + QPointF(keyWidth, 0));
        }
        painter.setPen(ink());
        PlainText{entries[i].name}.paint(painter, place.adjusted(keyWidth + chartGap, 0, 1, 0),
                                         Qt::AlignLeft);
    }
}

QRectF ChartCanvas::takeTitle(Qt::Edge edge, const QString& title) {
    return title.isEmpty() ? QRectF() : take(edge, textHeight(), chartGap);
}

void ChartCanvas::paintTitle(const QRectF& strip, const QRectF& plot, const QString& title) const {
    if (title.isEmpty())
        return;
    painter.setPen(ink(0.8));
    // Centred on the plot, as far as the strip allows.
    const PlainText text{title};
    const auto span = [&](double centre, double from, double length) {
        const double used = std::clamp(length, 0.0, text.size().width() + 1);
        return std::pair(std::max(from, std::min(centre - used / 2, from + length - used)), used);
    };
    if (strip.width() > strip.height()) {
        const auto [left, width] = span(plot.center().x(), strip.left(), strip.width());
        text.paint(painter, {left, strip.top(), width, strip.height()}, Qt::AlignCenter);
    } else {
        const auto [top, height] = span(plot.center().y(), strip.top(), strip.height());
        text.paintUpwards(painter, {strip.left(), top, strip.width(), height}, Qt::AlignCenter);
    }
}

void ChartCanvas::paintTicks(Qt::Edge edge, const QRectF& plot, const AxisScale& scale) const {
    const bool below = edge == Qt::BottomEdge;
    painter.setPen(ink(0.55));
    painter.drawLine(plot.bottomLeft(), below ? plot.bottomRight() : plot.topLeft());
    for (const double tick : scale.ticks()) {
        const PlainText text{scale.label(tick)};
        QRectF label({}, text.size() + QSizeF(1, 0));
        QPointF foot = plot.bottomLeft();
        if (below) {
            foot.rx() += scale.share(tick) * plot.width();
            label.moveTopLeft(foot + QPointF(-label.width() / 2, chartGap));
        } else {
            foot.ry() -= scale.share(tick) * plot.height();
            label.moveTopRight(foot - QPointF(chartGap, label.height() / 2));
        }
        painter.setPen(ink(0.55));
        painter.drawLine(foot, foot + (below ? QPointF(0, 3) : QPointF(-3, 0)));
        painter.setPen(ink(0.8));
        text.paint(painter, label, Qt::AlignCenter);
    }
}

void ChartCanvas::paintRowLabels(const QRectF& strip, const QRectF& plot,
                                 const QStringList& labels) const {
    painter.setPen(ink());
    const double height = plot.height() / static_cast<double>(labels.size());
    for (int row = 0; row < labels.size(); ++row)
        PlainText{labels[row]}.paint(
            painter, {strip.left() - 1, plot.top() + row * height, strip.width() + 1, height},
            Qt::AlignRight | Qt::AlignVCenter);
}

void ChartCanvas::paintColumnLabels(const QRectF& strip, const QRectF& plot,
                                    const QStringList& labels) const {
    painter.setPen(ink());
    const double width = plot.width() / static_cast<double>(labels.size());
    const bool turned = mustTurn(labels, width);
    const bool above = strip.top() < plot.top();
    for (int column = 0; column < labels.size(); ++column) {
        const QRectF place(plot.left() + column * width, strip.top(), width, strip.height());
        const PlainText text{labels[column]};
        if (turned)
            text.paintUpwards(painter, place.adjusted(0, 0, 0, 1),
                              Qt::AlignVCenter | (above ? Qt::AlignLeft : Qt::AlignRight));
        else
            text.paint(painter, place.adjusted(2, 0, -2, 0),
                       Qt::AlignHCenter | (above ? Qt::AlignBottom : Qt::AlignTop));
    }
}

} // namespace stainscope
