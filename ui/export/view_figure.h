#pragma once

#include "viz/figures/figure.h"
#include "viz/view/scene.h"

namespace stainscope {

class Document;

/// The view as a figure, with the verdict above it, and anonymised as the document says.
Figure viewFigure(Scene scene, const Document& document);

} // namespace stainscope
