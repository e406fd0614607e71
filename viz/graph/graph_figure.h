#pragma once

#include "core/base/progress.h"
#include "viz/figures/figure.h"
#include "viz/graph/shown_graph.h"
#include "viz/view/scene.h"

#include <vector>

namespace stainscope {

/// How many patches and edges the layer has, in one sentence.
QString graphSummary(const ShownGraph& graph);

struct GraphParts {
    /// Each with its graphSummary().
    std::vector<Figure> layers;
    Figure key;
    QString note;
};

/// What graphFigure() is made of, over the panes of any scene of the case.
GraphParts graphParts(Scene scene, const Analysis& analysis, GraphChoice choice = {},
                      const Progress& progress = {});

/// The graph thinning out: one row of all the stains for each layer of the chosen fold, drawn as
/// the viewer draws it. `choice.layer` is ignored. Needs graphLayerCount() > 0, and no display.
Figure graphFigure(const CaseSlides& slides, const Analysis& analysis, GraphChoice choice = {},
                   const Progress& progress = {});

} // namespace stainscope
