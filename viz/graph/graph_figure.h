#pragma once

#include "core/base/progress.h"
#include "viz/figures/figure.h"
#include "viz/graph/shown_graph.h"

namespace stainscope {

/// How many patches and edges the layer has, in one sentence.
QString graphSummary(const ShownGraph& graph);

/// The graph thinning out: one row of all the stains for each layer of the chosen fold, drawn as
/// the viewer draws it. `choice.layer` is ignored. Needs graphLayerCount() > 0, and no display.
Figure graphFigure(const CaseSlides& slides, const Analysis& analysis, GraphChoice choice = {},
                   const Progress& progress = {});

} // namespace stainscope
