#include "viz/graph/graph_overlay.h"

#include "viz/graph/edge_colours.h"
#include "viz/graph/edge_strokes.h"
#include "viz/view/colours.h"
#include "viz/view/text_line.h"

#include <QObject>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <limits>
#include <ranges>

namespace stainscope {
namespace {

/// Points of line for a whole frame, which bounds its time.
constexpr double inkWithin = 110'000;
constexpr double inkBetween = 45'000;
constexpr std::size_t mostDots = 3000;

constexpr double noteHeight = 18;

struct Pen {
    int alpha = 255;
    bool isGrey = false;
    bool isBold = false;
};

void draw(QPainter& painter, const EdgeStrokes& strokes, Pen pen) {
    // Hairlines are many times quicker, but vanish at the resolution of print.
    const bool isPrint = painter.deviceTransform().m11() > 2 ||
                         painter.paintEngine()->type() != QPaintEngine::Raster;
    const double width = pen.isBold ? 2 : isPrint ? 0.6 : 0;
    painter.setRenderHint(QPainter::Antialiasing);
    for (const EdgeType type : edgeTypes) {
        QColor colour = pen.isGrey ? QColor(60, 60, 60) : edgeColour(type);
        colour.setAlpha(pen.alpha);
        painter.setPen(QPen(colour, width));
        const std::vector<QLineF>& lines = strokes.lines[std::to_underlying(type)];
        painter.drawLines(lines.data(), static_cast<int>(lines.size()));
    }
}

/// Draws the picked edges over the others, and gives ShownGraph::subject()'s.
EdgeStrokes drawEdges(QPainter& painter, const ShownGraph& graph, int alpha, double ink,
                      const auto& strokesOf) {
    const bool picksStains = graph.choice.stains.has_value();
    const EdgeStrokes others = strokesOf(graph.others, picksStains ? ink / 4 : ink);
    const EdgeStrokes picked = strokesOf(graph.picked, picksStains ? ink : ink / 2);
    draw(painter, others, {.alpha = picksStains ? alpha / 4 : alpha, .isGrey = picksStains});
    draw(painter, picked, {.alpha = 220, .isBold = !picksStains});
    return picksStains ? picked : others;
}

void drawDots(QPainter& painter, const ShownGraph& graph, const PaneGeometry& pane,
              std::span<const std::int32_t> nodes) {
    const double side = graph.patchSides[pane.slide] * pane.toScreen.scale();
    const int size = std::clamp(static_cast<int>(side / 4), 2, 7);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const std::int32_t index : side < 6 ? nodes.first(0) : nodes) {
        const ShownGraph::Node& node = graph.nodes[index];
        const ScreenPoint place = pane.toScreen(node.centre);
        painter.fillRect(qRound(place.x - size / 2.0), qRound(place.y - size / 2.0), size, size,
                         node.isKept ? keptPatchColour : droppedPatchColour);
    }
}

/// Its own ground makes a note legible over any tissue, in either theme.
QRectF noteBand(QPainter& painter, const PaneGeometry& pane, int row) {
    const QRectF band(pane.frame.x(), pane.frame.y() + row * noteHeight, pane.frame.width(),
                      noteHeight);
    painter.fillRect(band, QColor(255, 255, 255, 230));
    return band.adjusted(6, 0, -4, 0);
}

} // namespace

void GraphOverlay::paintPane(QPainter& painter, const PaneGeometry& pane) const {
    // Red, blue and purple are also the colours of stained tissue.
    painter.fillRect(pane.frame, QColor(255, 255, 255, 110));
}

void GraphOverlay::paintAcross(QPainter& painter, std::span<const PaneGeometry> panes) const {
    const ShownGraph& graph = *graph_;
    const bool isBounded = extent_ == Extent::Bounded;
    const double allowance = isBounded ? 1 : std::numeric_limits<double>::infinity();
    const double share = allowance / static_cast<double>(panes.size());
    const EdgeStrokes between =
        drawEdges(painter, graph, isBounded ? 110 : 26, inkBetween * allowance,
                  [&](const ShownGraph::Edges& edges, double ink) {
                      return strokesBetween(graph, edges.betweenSlides, panes, ink);
                  });

    for (const auto& [index, pane] : std::views::enumerate(panes)) {
        if (pane.slide >= graph.entering.size())
            continue;
        const QPainterStateGuard guard(&painter);
        painter.setClipRect(pane.frame, Qt::IntersectClip);
        const std::vector<std::int32_t> nodes = nodesInView(graph, pane);
        const EdgeStrokes within =
            drawEdges(painter, graph, 160, inkWithin * share,
                      [&](const ShownGraph::Edges& edges, double ink) {
                          return strokesWithin(graph, edges.withinSlides, pane, nodes, ink);
                      });
        if (static_cast<double>(nodes.size()) <= mostDots * share)
            drawDots(painter, graph, pane, nodes);

        int row = 0;
        const auto note = [&](const QString& text) {
            TextLine(painter, noteBand(painter, pane, row++)).write(text, ViewColours().text);
        };
        if (isBounded && index == 0)
            paintGraphKey(painter, noteBand(painter, pane, row++));
        if (!within.isComplete)
            note(QObject::tr("The strongest %L1 of %L2 edges")
                     .arg(within.size())
                     .arg(graph.subject().withinSlides.countInto(nodes)));
        if (!between.isComplete && &pane == &panes.back())
            note(QObject::tr("The strongest %L1 edges between slides").arg(between.size()));
    }
}

void paintGraphKey(QPainter& painter, const QRectF& area) {
    TextLine line(painter, area);
    const auto entry = [&](const QColor& colour, const QString& name) {
        line.makeRoom(line.widthOf(name) + 20);
        if (line.room() < line.widthOf(name) + 20)
            return;
        line.swatch(colour);
        line.write(name, ViewColours().text);
    };
    for (const EdgeType type : edgeTypes)
        entry(edgeColour(type), edgeTypeName(type));
    entry(keptPatchColour, QObject::tr("Kept patch"));
    entry(droppedPatchColour, QObject::tr("Dropped by this layer"));
}

} // namespace stainscope
