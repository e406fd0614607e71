#pragma once

#include "viz/graph/shown_graph.h"
#include "viz/stack/section_stack.h"

#include <vtkActor.h>
#include <vtkSmartPointer.h>

#include <vector>

// Private to viz/stack, since it shows VTK.
namespace stainscope {

using Actor = vtkSmartPointer<vtkActor>;

Actor sectionActor(const SectionStack& stack, std::size_t slide);

struct GraphActors {
    std::vector<Actor> actors;
    /// Of ShownGraph::subject().
    std::size_t edgesDrawn = 0;
};

GraphActors graphActors(const SectionStack& stack, const ShownGraph& graph);

} // namespace stainscope
