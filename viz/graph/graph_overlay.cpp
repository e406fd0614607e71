#include "viz/graph/graph_overlay.h"

#include "viz/graph/edge_colours.h"
#include "viz/graph/edge_strokes.h"
#include "viz/view/colours.h"
#include "viz/view/text_line.h"

#include <QObject>
#include <QPainter>

#include <algorithm>

namespace stainscope {
namespace {

/// Points of line for each square point of pane. More would hide the tissue.
constexpr double inkWithin = 0.12;
constexpr double inkBetween = 0.05;
/// Larger panes get no more, so that a frame's time is bounded.
constexpr double largestArea = 400'000;

constexpr double noteHeight = 18;
constexpr QColor keptColour{20, 20, 24};
constexpr QColor droppedColour{150, 150, 155};

enum class Emphasis { Faint, Plain, Strong, Bold };

double areaOf(const PaneGeometry& pane) {
    return std::min(largestArea, pane.frame.width() * pane.frame.height());
}

void draw(QPainter& painter, const EdgeStrokes& strokes, Emphasis emphasis) {
    constexpr std::array alphas{40, 150, 220, 255};
    // Hairlines are many times quicker, but vanish at the resolution of print.
    const bool isPrint = painter.deviceTransform().m11() > 2;
    const double width = emphasis == Emphasis::Bold ? 2 : isPrint ? 0.6 : 0;
    painter.setRenderHint(QPainter::Antialiasing);
    for (const EdgeType type : edgeTypes) {
        QColor colour = emphasis == Emphasis::Faint ? QColor(60, 60, 60) : edgeColour(type);
        colour.setAlpha(alphas[std::to_underlying(emphasis)]);
        painter.setPen(QPen(colour, width));
        const std::vector<QLineF>& lines = strokes.lines[std::to_underlying(type)];
        painter.drawLines(lines.data(), static_cast<int>(lines.size()));
    }
}

/// Draws the picked edges over the others, and gives those of the two that matter.
EdgeStrokes drawBoth(QPainter& painter, const ShownGraph& graph,
                     EdgeIndex ShownGraph::Edges::* kind, double ink, const auto& strokesOf) {
    const bool picksStains = graph.choice.stains.has_value();
    const EdgeStrokes others = strokesOf(graph.others.*kind, picksStains ? ink / 4 : ink);
    const EdgeStrokes picked = strokesOf(graph.picked.*kind, ink);
    draw(painter, others, picksStains ? Emphasis::Faint : Emphasis::Plain);
    draw(painter, picked, picksStains ? Emphasis::Strong : Emphasis::Bold);
    return picksStains ? picked : others;
}

void drawNodes(QPainter& painter, const ShownGraph& graph, const PaneGeometry& pane,
               std::span<const std::int32_t> nodes) {
    constexpr std::size_t mostNodes = 2000;
    const double side = graph.patchSides[pane.slide] * pane.toScreen.scale();
    if (side < 6 || nodes.size() > mostNodes)
        return;
    const double size = std::clamp(side / 4, 2.0, 7.0);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const std::int32_t index : nodes) {
        const ShownGraph::Node& node = graph.nodes[index];
        const ScreenPoint place = pane.toScreen(node.centre);
        painter.fillRect(QRectF(place.x - size / 2, place.y - size / 2, size, size),
                         node.isKept ? keptColour : droppedColour);
    }
}

/// Its own ground makes a note legible over any tissue, in either theme.
TextLine noteLine(QPainter& painter, const PaneGeometry& pane, int row) {
    const QRectF band(pane.frame.x(), pane.frame.y() + row * noteHeight, pane.frame.width(),
                      noteHeight);
    painter.fillRect(band, QColor(255, 255, 255, 215));
    return {painter, band.adjusted(6, 0, -4, 0)};
}

void drawKey(TextLine line) {
    const auto entry = [&](const QColor& colour, const QString& name) {
        line.swatch(colour);
        line.write(name, ViewColours().text);
    };
    for (const EdgeType type : edgeTypes)
        entry(edgeColour(type), edgeTypeName(type));
    entry(keptColour, QObject::tr("Kept"));
    entry(droppedColour, QObject::tr("Dropped"));
}

} // namespace

void GraphOverlay::paintPane(QPainter& painter, const PaneGeometry& pane) const {
    const ShownGraph& graph = *graph_;
    if (pane.slide >= graph.entering.size())
        return;
    // Red, blue and purple are also the colours of stained tissue.
    painter.fillRect(pane.frame, QColor(255, 255, 255, 110));
    const std::vector<std::int32_t> nodes = nodesInView(graph, pane);
    const EdgeStrokes drawn =
        drawBoth(painter, graph, &ShownGraph::Edges::withinSlides, inkWithin * areaOf(pane),
                 [&](const EdgeIndex& edges, double ink) {
                     return strokesWithin(graph, edges, pane, nodes, ink);
                 });
    drawNodes(painter, graph, pane, nodes);
    if (!drawn.isComplete) {
        const ShownGraph::Edges& all = graph.choice.stains ? graph.picked : graph.others;
        noteLine(painter, pane, 0)
            .write(QObject::tr("The strongest %L1 of %L2 edges")
                       .arg(drawn.size())
                       .arg(all.withinSlides.countInto(nodes)),
                   ViewColours().text);
    }
}

void GraphOverlay::paintAcross(QPainter& painter, std::span<const PaneGeometry> panes) const {
    if (panes.empty())
        return;
    const double area = areaOf(panes.front()) * std::min(4.0, static_cast<double>(panes.size()));
    const EdgeStrokes drawn = drawBoth(painter, *graph_, &ShownGraph::Edges::betweenSlides,
                                       inkBetween * area, [&](const EdgeIndex& edges, double ink) {
                                           return strokesBetween(*graph_, edges, panes, ink);
                                       });
    drawKey(noteLine(painter, panes.front(), 1));
    if (!drawn.isComplete)
        noteLine(painter, panes.back(), 1)
            .write(QObject::tr("The strongest %L1 edges between slides").arg(drawn.size()),
                   ViewColours().text);
}

} // namespace stainscope
