#pragma once

#include "viz/view/pane_raster.h"

#include <QString>

#include <functional>

namespace stainscope {

/// What is said about a pane, besides its stain.
struct PaneNotes {
    QString warning;
    QString details;
    /// In the middle of a pane that has nothing to show.
    QString absence;
};

struct SceneLook {
    ViewColours colours;
    TileSupply tiles;
    std::function<PaneNotes(const Pane&)> notes;
    /// Kept free at the right of each caption.
    double captionInset = 0;
};

/// The panes with their captions, from (0, 0) to Scene::gridSize(). Screen and figures share it.
void paintPanes(QPainter& painter, const Scene& scene, const SceneLook& look);

/// The legend of whichever tints the scene shows. Nothing if it shows none.
void paintSceneLegend(QPainter& painter, const QRectF& area, const Scene& scene,
                      const ViewColours& colours);

} // namespace stainscope
