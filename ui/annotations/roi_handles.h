#pragma once

#include "core/cohort/annotations/roi.h"

#include <optional>

// A vertex is known by its place in the order of Roi::forEachRing().
namespace stainscope {

/// A rectangle or an ellipse keeps its directions, and the opposite corner stays put.
Roi withVertexMoved(Roi roi, std::size_t vertex, SlidePoint to);

/// Empty if the shape cannot do without it.
std::optional<Roi> withoutVertex(Roi roi, std::size_t vertex);

/// On the nearest side of a polygon or a line.
Roi withVertexAdded(Roi roi, SlidePoint point);

/// To its nearest side or point, in pixels.
double distanceToOutline(const Roi& roi, SlidePoint point);

} // namespace stainscope
