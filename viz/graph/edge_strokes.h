#pragma once

#include "viz/graph/shown_graph.h"
#include "viz/view/overlay.h"

#include <QLineF>

#include <array>
#include <span>
#include <vector>

namespace stainscope {

/// The lines that a view draws for some edges.
struct EdgeStrokes {
    /// By EdgeType.
    std::array<std::vector<QLineF>, 3> lines;
    /// False if weaker edges in view were left out.
    bool isComplete = true;

    [[nodiscard]] std::size_t size() const;
};

/// Those that enter the layer.
std::vector<std::int32_t> nodesInView(const ShownGraph& graph, const PaneGeometry& pane);

/// The strongest edges into `targets` from their own slide, until their length reaches `ink`.
EdgeStrokes strokesWithin(const ShownGraph& graph, const EdgeIndex& edges, const PaneGeometry& pane,
                          std::span<const std::int32_t> targets, double ink);

/// Likewise for the edges whose ends are in view in two panes.
EdgeStrokes strokesBetween(const ShownGraph& graph, const EdgeIndex& edges,
                           std::span<const PaneGeometry> panes, double ink);

} // namespace stainscope
