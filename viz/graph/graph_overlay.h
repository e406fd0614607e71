#pragma once

#include "viz/graph/shown_graph.h"
#include "viz/view/overlay.h"

#include <memory>

namespace stainscope {

/// The graph over the panes and across them, with its key. Where the edges in view would take too
/// long or bury the tissue, it draws the strongest and says so.
class GraphOverlay : public Overlay {
public:
    explicit GraphOverlay(std::shared_ptr<const ShownGraph> graph) : graph_(std::move(graph)) {}

    void paintPane(QPainter& painter, const PaneGeometry& pane) const override;
    void paintAcross(QPainter& painter, std::span<const PaneGeometry> panes) const override;

private:
    std::shared_ptr<const ShownGraph> graph_;
};

} // namespace stainscope
