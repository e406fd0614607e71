#include "viz/graph/edge_strokes.h"

#include <algorithm>

namespace stainscope {
namespace {

/// Setting up a line costs about as much time as drawing this many points of it.
constexpr double inkToStart = 24;

QPointF placeOf(const ShownGraph::Node& node, const PaneGeometry& pane) {
    return toQPoint(pane.toScreen(node.centre));
}

} // namespace

std::size_t EdgeStrokes::size() const {
    return lines[0].size() + lines[1].size() + lines[2].size();
}

std::vector<std::int32_t> nodesInView(const ShownGraph& graph, const PaneGeometry& pane) {
    std::vector<std::int32_t> inView;
    if (pane.slide >= graph.entering.size())
        return inView;
    const Rect<ScreenSpace> frame{pane.frame.x(), pane.frame.y(), pane.frame.width(),
                                  pane.frame.height()};
    for (const std::int32_t node : graph.entering[pane.slide])
        if (frame.contains(pane.toScreen(graph.nodes[node].centre)))
            inView.push_back(node);
    return inView;
}

EdgeStrokes strokesWithin(const ShownGraph& graph, const EdgeIndex& edges, const PaneGeometry& pane,
                          std::span<const std::int32_t> targets, double ink) {
    const double longest = std::hypot(pane.frame.width(), pane.frame.height());
    EdgeStrokes strokes;
    strokes.isComplete = edges.offer(targets, [&](const WeightedEdge& edge) {
        if (ink <= 0)
            return false;
        QLineF line(placeOf(graph.nodes[edge.target], pane),
                    placeOf(graph.nodes[edge.source], pane));
        if (line.length() > longest)
            line.setLength(longest);
        ink -= inkToStart + line.length();
        strokes.lines[std::to_underlying(edge.type)].push_back(line);
        return true;
    });
    return strokes;
}

EdgeStrokes strokesBetween(const ShownGraph& graph, const EdgeIndex& edges,
                           std::span<const PaneGeometry> panes, double ink) {
    EdgeStrokes strokes;
    if (edges.size() == 0 || panes.size() < 2)
        return strokes;
    std::vector<const PaneGeometry*> paneOfSlide(graph.entering.size());
    std::vector<std::int32_t> targets;
    for (const PaneGeometry& pane : panes)
        if (pane.slide < paneOfSlide.size() && !paneOfSlide[pane.slide]) {
            paneOfSlide[pane.slide] = &pane;
            targets.append_range(nodesInView(graph, pane));
        }
    strokes.isComplete = edges.offer(targets, [&](const WeightedEdge& edge) {
        if (ink <= 0)
            return false;
        // Edges that are passed over cost too, or a view with few to draw could search them all.
        ink -= inkToStart / 4;
        const ShownGraph::Node& source = graph.nodes[edge.source];
        const ShownGraph::Node& target = graph.nodes[edge.target];
        if (const PaneGeometry* pane = paneOfSlide[source.slide];
            pane && pane->frame.contains(placeOf(source, *pane))) {
            const QLineF line(placeOf(target, *paneOfSlide[target.slide]), placeOf(source, *pane));
            ink -= inkToStart + line.length();
            strokes.lines[std::to_underlying(edge.type)].push_back(line);
        }
        return true;
    });
    return strokes;
}

} // namespace stainscope
