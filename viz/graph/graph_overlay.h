#pragma once

#include "viz/graph/shown_graph.h"
#include "viz/view/overlay.h"

#include <memory>

namespace stainscope {

/// The graph over the panes and across them.
class GraphOverlay : public Overlay {
public:
    enum class Extent {
        /// The strongest edges in view, up to what a frame has time for, with a key and a note of
        /// how many that is.
        Bounded,
        /// Every edge and nothing else, for a figure that has its own key.
        Whole,
    };

    explicit GraphOverlay(std::shared_ptr<const ShownGraph> graph, Extent extent = Extent::Bounded)
        : graph_(std::move(graph)), extent_(extent) {}

    void paintPane(QPainter& painter, const PaneGeometry& pane) const override;
    void paintAcross(QPainter& painter, std::span<const PaneGeometry> panes) const override;

private:
    std::shared_ptr<const ShownGraph> graph_;
    Extent extent_;
};

/// One line that names the colours of edges and patches, as far as there is room.
void paintGraphKey(QPainter& painter, const QRectF& area);

} // namespace stainscope
