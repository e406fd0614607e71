#pragma once

#include "core/pipeline/neighbourhood_study.h"
#include "viz/charts/chart.h"
#include "viz/figures/figure.h"

#include <vector>

namespace stainscope {

/// Image error by size. Then, where nuclei are labelled, their AUC by size and their ROC curves, or
/// else the images' AUC. None until a row has been tested.
std::vector<Chart> studyCharts(const NeighbourhoodStudy& study);

/// Those charts, with what a reader needs to know of them.
Figure studyFigure(const NeighbourhoodStudy& study);

/// A case's maps side by side, after its labelled nuclei if it has any. `isDimmed` is for nuclei.
Figure studyMapsFigure(const StudyMaps& maps, bool isDimmed, const Progress& progress = {});

} // namespace stainscope
