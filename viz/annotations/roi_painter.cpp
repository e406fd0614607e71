#include "viz/annotations/roi_painter.h"

#include "viz/view/text_line.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

using Weight = RoiStyle::Weight;

/// One bit for each side of `frame` that the point lies beyond.
int sidesBeyond(const QRectF& frame, QPointF point) {
    return (point.x() < frame.left() ? 1 : 0) | (point.x() > frame.right() ? 2 : 0) |
           (point.y() < frame.top() ? 4 : 0) | (point.y() > frame.bottom() ? 8 : 0);
}

QPolygonF thinned(const Roi::Vertices& vertices, bool areJoined, const PaneGeometry& pane) {
    constexpr double margin = 12;
    constexpr double finest = 1;
    const QRectF frame = pane.frame.adjusted(-margin, -margin, margin, margin);
    QPolygonF kept;
    kept.reserve(std::min<qsizetype>(std::ssize(vertices), 256));
    int sharedSides = 0;
    for (const SlidePoint& vertex : vertices) {
        const QPointF point = toQPoint(pane.toScreen(vertex));
        const int sides = sidesBeyond(frame, point);
        if (!areJoined) {
            if (sides == 0)
                kept << point;
        } else if ((sharedSides & sides) != 0) {
            // The last two and this one are beyond one side, so the middle one can go.
            kept.back() = point;
            sharedSides &= sides;
        } else if (kept.isEmpty() || (point - kept.back()).manhattanLength() >= finest ||
                   &vertex == &vertices.back()) {
            sharedSides = kept.isEmpty() ? 0 : sides & sidesBeyond(frame, kept.back());
            kept << point;
        }
    }
    return kept;
}

void addEndTicks(QPainterPath& path, const QPolygonF& ruler) {
    constexpr double halfTick = 5;
    const QLineF normal = QLineF(ruler.front(), ruler.back()).normalVector();
    if (normal.length() < 1)
        return;
    const QPointF tick = (normal.p2() - normal.p1()) * (halfTick / normal.length());
    for (const QPointF end : ruler) {
        path.moveTo(end - tick);
        path.lineTo(end + tick);
    }
}

QPainterPath pathOf(const Roi& roi, const std::vector<QPolygonF>& rings) {
    QPainterPath path;
    for (const QPolygonF& ring : rings) {
        if (roi.kind == Roi::Kind::Points) {
            for (const QPointF point : ring)
                path.addEllipse(point, markerRadius, markerRadius);
            continue;
        }
        path.addPolygon(ring);
        if (roi.hasArea())
            path.closeSubpath();
        else if (roi.vertexCount() == 2)
            addEndTicks(path, ring);
    }
    return path;
}

void paintHairlines(QPainter& painter, const Roi& roi, const std::vector<QPolygonF>& rings,
                    const QColor& colour) {
    if (painter.pen().color() != colour || painter.pen().width() != 0 ||
        painter.pen().style() != Qt::SolidLine)
        painter.setPen(QPen(colour, 0));
    for (const QPolygonF& ring : rings) {
        if (roi.kind == Roi::Kind::Points)
            for (const QPointF point : ring)
                painter.fillRect(QRectF(point - QPointF(1.5, 1.5), QSizeF(3, 3)), colour);
        else if (roi.hasArea())
            painter.drawPolygon(ring);
        else
            painter.drawPolyline(ring);
    }
}

} // namespace

std::vector<QPolygonF> ringsOnScreen(const Roi& roi, const PaneGeometry& pane) {
    if (roi.kind == Roi::Kind::Ellipse)
        return ringsOnScreen({Roi::Kind::Polygon, roi.outlines()}, pane);
    std::vector<QPolygonF> rings;
    roi.forEachRing([&](const Roi::Vertices& ring) {
        rings.push_back(thinned(ring, roi.kind != Roi::Kind::Points, pane));
    });
    return rings;
}

void paintRoi(QPainter& painter, const Roi& roi, const PaneGeometry& pane, const RoiStyle& style) {
    const std::vector<QPolygonF> rings = ringsOnScreen(roi, pane);
    // Wide lines take time out of proportion to their vertices.
    constexpr qsizetype mostWideVertices = 4000;
    qsizetype vertexCount = 0;
    for (const QPolygonF& ring : rings)
        vertexCount += ring.size() * (roi.kind == Roi::Kind::Points ? 8 : 1);
    const bool isHairline = style.weight == Weight::Hairline || vertexCount > mostWideVertices;
    const bool isSelected = style.weight == Weight::Selected;
    if (painter.testRenderHint(QPainter::Antialiasing) == isHairline)
        painter.setRenderHint(QPainter::Antialiasing, !isHairline);
    if (style.isFilled && roi.hasArea()) {
        QColor veil = style.colour;
        veil.setAlpha(80);
        painter.fillPath(pathOf(roi, rings), veil);
    }
    if (isHairline) {
        paintHairlines(painter, roi, rings, isSelected ? Qt::white : style.colour);
        return;
    }
    const QPainterPath path = pathOf(roi, rings);
    const auto stroke = [&](const QColor& colour, double width, Qt::PenStyle line) {
        painter.strokePath(path, QPen(colour, width, line, Qt::FlatCap, Qt::BevelJoin));
    };
    // Sets the line off from tissue of its own colour.
    const bool isPale = qGray(style.colour.rgb()) > 128;
    if (isSelected)
        stroke(QColor(0, 0, 0, 200), 6.5, Qt::SolidLine);
    stroke(isSelected ? Qt::white
           : isPale   ? QColor(0, 0, 0, 150)
                      : QColor(255, 255, 255, 170),
           isSelected ? 4.5 : 3.5, Qt::SolidLine);
    stroke(style.colour, 2, roi.kind == Roi::Kind::Points ? Qt::SolidLine : style.line);
}

void paintRoiLabel(QPainter& painter, const Roi& roi, const PaneGeometry& pane,
                   const QString& text) {
    const std::vector<QPolygonF> rings = ringsOnScreen(roi, pane);
    if (text.isEmpty() || rings.empty() || rings.front().isEmpty())
        return;
    const QRectF box = rings.front().boundingRect();
    const bool isRuler = roi.kind == Roi::Kind::Line && roi.vertexCount() == 2;
    const QPointF foot = isRuler ? box.center() : QPointF(box.center().x(), box.top());
    if (!pane.frame.contains(foot))
        return;
    constexpr double widest = 200;
    constexpr double height = 17;
    const QString line = text.simplified();
    const double width = std::min(TextLine(painter, {}).widthOf(line), widest) + 10;
    // Beside a steep ruler, so as not to hide it.
    const bool isBeside = isRuler && box.height() > box.width();
    QRectF plate(foot + (isBeside ? QPointF(10, -height / 2) : QPointF(-width / 2, -height - 8)),
                 QSizeF(width, height));
    plate.moveLeft(std::max(std::min(plate.left(), pane.frame.right() - width), pane.frame.left()));
    plate.moveTop(std::max(plate.top(), pane.frame.top()));
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath outline;
    outline.addRoundedRect(plate, 3, 3);
    painter.fillPath(outline, QColor(255, 255, 255, 225));
    TextLine(painter, plate.adjusted(5, 0, 0, 0)).write(line, Qt::black);
}

} // namespace stainscope
