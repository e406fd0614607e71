#include "viz/stack/stack_figure.h"

#include "core/pipeline/export/provenance.h"
#include "viz/figures/plain_text.h"
#include "viz/graph/edge_colours.h"
#include "viz/graph/graph_figure.h"
#include "viz/graph/graph_overlay.h"
#include "viz/view/colours.h"
#include "viz/view/pane_marks.h"
#include "viz/view/text_line.h"

#include <QObject>
#include <QPainter>
#include <QPainterStateGuard>
#include <QVector3D>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

constexpr double margin = 6;

QVector3D toVector(const StackPoint& point) {
    return QVector3D(point[0], point[1], point[2]);
}

/// From the stack's micrometres to a figure's points.
class Projection {
public:
    Projection(const SectionStack& stack, const StackAspect& aspect, double width)
        : stack_(stack),
          right_(QVector3D::normal(toVector(aspect.up), toVector(aspect.towardsViewer))),
          down_(QVector3D::normal(right_, toVector(aspect.towardsViewer))) {
        const QRectF box =
            outlineOf(0).boundingRect() | outlineOf(stack.pictures.size() - 1).boundingRect();
        scale_ = (width - 2 * margin) / std::max(box.width(), box.height() / 1.1);
        size_ = {width, box.height() * scale_ + 2 * margin};
        shift_ = QRectF({}, size_).center() - box.center() * scale_;
    }

    QPointF operator()(const StackPoint& point) const {
        return QPointF(QVector3D::dotProduct(toVector(point), right_),
                       QVector3D::dotProduct(toVector(point), down_)) *
                   scale_ +
               shift_;
    }

    /// Clockwise from the top left of its picture.
    [[nodiscard]] QPolygonF outlineOf(std::size_t slide) const {
        const auto [x, y, width, height] = stack_.area;
        QPolygonF outline;
        for (const CasePoint corner :
             {CasePoint{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}})
            outline << (*this)(stack_.place(corner, slide));
        return outline;
    }

    [[nodiscard]] QSizeF size() const { return size_; }
    /// Along the sections' upright sides.
    [[nodiscard]] double micronsPerPoint() const {
        return 1 / QLineF((*this)({0, 0, 0}), (*this)({0, 1000, 0})).length() * 1000;
    }

private:
    const SectionStack& stack_;
    QVector3D right_;
    QVector3D down_;
    double scale_ = 1;
    QPointF shift_;
    QSizeF size_;
};

void paintSection(QPainter& painter, const SectionStack& stack, std::size_t slide,
                  const QPolygonF& outline) {
    const QPainterStateGuard guard(&painter);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(stainColour(stack.slides.slides[slide].entry.stain), 1.5));
    painter.drawPolygon(outline);
    const QPointF across = outline[1] - outline[0];
    const QPointF down = outline[3] - outline[0];
    const QTransform onto(across.x(), across.y(), down.x(), down.y(), outline[0].x(),
                          outline[0].y());
    if (std::abs(onto.determinant()) < 1)
        return;
    painter.setTransform(onto, true);
    painter.drawImage(QRectF(0, 0, 1, 1), stack.pictures[slide]);
}

void paintName(QPainter& painter, const std::string& stain, const QPolygonF& outline) {
    const QColor colour = stainColour(stain);
    const PlainText name{QString::fromStdString(stain), 12, true};
    QRectF chip({}, name.size(140) + QSizeF(10, 4));
    chip.moveTopRight(outline[0].x() > outline[1].x() ? outline[0] : outline[1]);
    chip.moveLeft(std::max(chip.left(), 0.0));
    painter.fillRect(chip, colour);
    painter.setPen(qGray(colour.rgb()) > 150 ? Qt::black : Qt::white);
    name.paint(painter, chip, Qt::AlignCenter);
}

/// From the back to the front. An edge is drawn just before the nearer of its sections, or on it.
void paintStack(QPainter& painter, const SectionStack& stack, const ShownGraph* graph,
                const Projection& project, bool isFirstNearest) {
    const std::vector<WeightedEdge> edges =
        graph ? stackEdges(*graph, graph->subject()) : std::vector<WeightedEdge>();
    const auto paintEdges = [&](std::size_t slide, bool within) {
        for (const WeightedEdge& edge : edges) {
            const auto [low, high] =
                std::minmax(graph->nodes[edge.source].slide, graph->nodes[edge.target].slide);
            if ((isFirstNearest ? low : high) == slide && (low == high) == within) {
                painter.setPen(QPen(edgeColour(edge.type), 0.6));
                painter.drawLine(project(stack.nodes[edge.source]),
                                 project(stack.nodes[edge.target]));
            }
        }
    };
    const std::size_t count = stack.pictures.size();
    for (std::size_t turn = 0; turn < count; ++turn) {
        const std::size_t slide = isFirstNearest ? count - 1 - turn : turn;
        paintEdges(slide, false);
        paintSection(painter, stack, slide, project.outlineOf(slide));
        if (!graph)
            continue;
        paintEdges(slide, true);
        QPolygonF kept;
        for (const std::int32_t node : graph->entering[slide])
            if (graph->nodes[node].isKept)
                kept << project(stack.nodes[node]);
        painter.setPen(
            QPen(keptPatchColour, graph->keptCount > 5000 ? 1 : 2.5, Qt::SolidLine, Qt::RoundCap));
        painter.drawPoints(kept);
    }
    for (std::size_t slide = 0; slide < count; ++slide)
        paintName(painter, stack.slides.slides[slide].entry.stain, project.outlineOf(slide));
}

void paintScale(QPainter& painter, const QRectF& area, const Projection& project) {
    const ScaleBar bar = scaleBarFor(project.micronsPerPoint(), area.width() / 4);
    TextLine line(painter, area);
    painter.fillRect(line.take(bar.points, 4), Qt::black);
    line.write(bar.label, ViewColours().text);
}

Figure drawnAtWidth(const std::shared_ptr<const SectionStack>& stack,
                    const std::shared_ptr<const ShownGraph>& graph, const StackAspect& aspect,
                    double width) {
    const Projection project(*stack, aspect, width);
    const bool hasScale = stack->slides.slides[referenceOf(stack->slides.slides)].mpp.has_value();
    const QRectF scale(0, project.size().height(), width, hasScale ? TextLine::rowHeight : 0);
    const QRectF graphKey(0, scale.bottom(), width,
                          graph ? TextLine::rowHeight * (width < 600 ? std::ceil(800 / width) : 1)
                                : 0);
    return {.size = {width, graphKey.bottom()},
            .paint =
                [=](QPainter& painter) {
                    paintStack(painter, *stack, graph.get(), project, aspect.towardsViewer[2] >= 0);
                    if (hasScale)
                        paintScale(painter, scale, project);
                    if (graph)
                        paintGraphKey(painter, graphKey);
                },
            .atWidth = std::bind_front(drawnAtWidth, stack, graph, aspect),
            .paintsOnAnyThread = true};
}

} // namespace

Figure stackFigure(const std::shared_ptr<const SectionStack>& stack,
                   const std::shared_ptr<const ShownGraph>& graph, const StackAspect& aspect) {
    QString note = QObject::tr("The scale holds along the sections' upright sides. Their spacing "
                               "is exaggerated.");
    if (graph)
        note += ' ' + QObject::tr("The strongest %L1 edges are drawn.")
                          .arg(stackEdges(*graph, graph->subject()).size());
    if (isSynthetic(stack->slides))
        note += ' ' + QObject::tr("Synthetic tissue.");
    return captioned(drawnAtWidth(stack, graph, aspect, 720), graph ? graphSummary(*graph) : "",
                     note);
}

} // namespace stainscope
