#include "ui/annotations/roi_handles.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace stainscope {
namespace {

double dot(SlidePoint a, SlidePoint b) {
    return a.x * b.x + a.y * b.y;
}

double distanceToSide(SlidePoint from, SlidePoint to, SlidePoint point) {
    const SlidePoint side = to - from;
    const double share =
        from == to ? 0 : std::clamp(dot(point - from, side) / dot(side, side), 0., 1.);
    return distance(from + side * share, point);
}

struct Place {
    Roi::Vertices* ring = nullptr;
    std::size_t index = 0;
};

Place placeOf(Roi& roi, std::size_t vertex) {
    Place place{.index = vertex};
    roi.forEachRing([&](Roi::Vertices& ring) {
        if (!place.ring && place.index < ring.size())
            place.ring = &ring;
        else if (!place.ring)
            place.index -= ring.size();
    });
    return place;
}

/// The vertex at which the nearest side begins, and how far that side is.
std::pair<std::size_t, double> nearestSide(const Roi& roi, SlidePoint point) {
    std::pair<std::size_t, double> nearest{0, std::numeric_limits<double>::infinity()};
    std::size_t vertex = 0;
    roi.forEachRing([&](const Roi::Vertices& ring) {
        for (std::size_t index = 0; index < ring.size(); ++index, ++vertex) {
            const std::size_t next = roi.hasArea() ? (index + 1) % ring.size()
                                     : roi.kind == Roi::Kind::Line
                                         ? std::min(index + 1, ring.size() - 1)
                                         : index;
            if (const double gap = distanceToSide(ring[index], ring[next], point);
                gap < nearest.second)
                nearest = {vertex, gap};
        }
    });
    return nearest;
}

} // namespace

Roi withVertexMoved(Roi roi, std::size_t vertex, SlidePoint to) {
    const auto [ring, index] = placeOf(roi, vertex);
    if (!ring)
        return roi;
    Roi::Vertices& corners = *ring;
    if (roi.kind == Roi::Kind::Rectangle || roi.kind == Roi::Kind::Ellipse) {
        const SlidePoint fixed = corners[(index + 2) % 4];
        const SlidePoint side = corners[(index + 1) % 4] - fixed;
        const SlidePoint along = side * (dot(to - fixed, side) / dot(side, side));
        // A box without width has no directions left to drag it back by.
        constexpr double thinnest = 0.01;
        if (side == SlidePoint() || distance(along, {}) < thinnest ||
            distance(fixed + along, to) < thinnest)
            return roi;
        corners[(index + 1) % 4] = fixed + along;
        corners[(index + 3) % 4] = to - along;
    }
    corners[index] = to;
    return roi;
}

std::optional<Roi> withoutVertex(Roi roi, std::size_t vertex) {
    const std::size_t fewest = roi.kind == Roi::Kind::Points    ? 1
                               : roi.kind == Roi::Kind::Line    ? 2
                               : roi.kind == Roi::Kind::Polygon ? 3
                                                                : 4;
    const auto [ring, index] = placeOf(roi, vertex);
    if (!ring || ring->size() <= fewest)
        return {};
    ring->erase(ring->begin() + static_cast<std::ptrdiff_t>(index));
    return roi;
}

Roi withVertexAdded(Roi roi, SlidePoint point) {
    const auto [ring, index] = placeOf(roi, nearestSide(roi, point).first);
    ring->insert(ring->begin() + static_cast<std::ptrdiff_t>(index) + 1, point);
    return roi;
}

double distanceToOutline(const Roi& roi, SlidePoint point) {
    if (roi.kind == Roi::Kind::Ellipse)
        return nearestSide({Roi::Kind::Polygon, roi.outlines()}, point).second;
    return nearestSide(roi, point).second;
}

} // namespace stainscope
