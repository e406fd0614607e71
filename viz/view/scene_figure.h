#pragma once

#include "core/base/progress.h"
#include "viz/figures/figure.h"
#include "viz/view/scene.h"

namespace stainscope {

/// The panes with their captions, heatmap, overlays, scale bars and legend. Captions name stains,
/// and never the patient or a file.
///
/// Painting it needs no display and may happen on any thread. It waits for the slides' files:
/// tissue is read afresh, at the resolution of an image, or at 300 dpi for SVG and PDF.
Figure sceneFigure(Scene scene, Progress progress = {});

/// The width that a figure's panes need for their captions.
double narrowestPane(const Scene& scene);

} // namespace stainscope
