#pragma once

#include "viz/figures/figure.h"
#include "viz/graph/shown_graph.h"
#include "viz/stack/section_stack.h"

#include <memory>

namespace stainscope {

/// The stack as it is turned in the 3D view, but in parallel projection, in which a scale bar
/// holds for every section. Needs no OpenGL. `graph` may be null.
Figure stackFigure(const std::shared_ptr<const SectionStack>& stack,
                   const std::shared_ptr<const ShownGraph>& graph, const StackAspect& aspect);

} // namespace stainscope
