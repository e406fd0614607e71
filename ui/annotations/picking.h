#pragma once

#include "ui/viewer/pointer_tool.h"
#include "viz/annotations/placed_annotations.h"

#include <optional>
#include <vector>

// What is under the pointer.
namespace stainscope {

/// In points: how far from a line or a handle still counts as on it.
constexpr double pickSlack = 6;

struct Handle {
    std::size_t vertex = 0;
    QPointF position;
};

/// The annotation's vertices in the pane, and no more of them than can be told apart.
std::vector<Handle> handlesOf(const Annotation& annotation, const CaseSlides& slides,
                              const PaneGeometry& pane);
/// Wherever it is. Empty if there is no such vertex, or it cannot be carried over to the pane.
std::optional<Handle> handleOf(const Annotation& annotation, std::size_t vertex,
                               const CaseSlides& slides, const PaneGeometry& pane);
std::optional<std::size_t> vertexAt(const Annotation& annotation, const CaseSlides& slides,
                                    const PanePointer& pointer);

/// `roi` is in the pixels of the pointer's slide.
bool isOnOutline(const Roi& roi, const PanePointer& pointer);

/// The one whose line or point is nearest, if any is near. Cells and tiles are passed over, since
/// they leave no room between their lines. May be null.
const Annotation* outlinedAt(const PlacedAnnotations& placed, const PanePointer& pointer);
/// That, or else the smallest around the pointer. May be null.
const Annotation* annotationAt(const PlacedAnnotations& placed, const PanePointer& pointer);

} // namespace stainscope
