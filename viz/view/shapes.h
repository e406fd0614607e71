#pragma once

#include "core/base/geometry.h"
#include "viz/view/overlay.h"

#include <QPolygonF>

#include <algorithm>
#include <span>
#include <vector>

namespace stainscope {

/// The upright box around `points`, of which there is at least one.
template <class Space>
Rect<Space> boxAround(const std::vector<Point<Space>>& points) {
    const auto [left, right] = std::ranges::minmax(points, {}, &Point<Space>::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &Point<Space>::y);
    return {left.x, top.y, right.x - left.x, bottom.y - top.y};
}

template <class Space>
std::vector<Point<Space>> cornersOf(const Rect<Space>& box) {
    const double right = box.x + box.width;
    const double bottom = box.y + box.height;
    return {{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}};
}

inline QPolygonF onScreen(std::span<const SlidePoint> outline, const PaneGeometry& pane) {
    QPolygonF polygon;
    for (const SlidePoint point : outline)
        polygon << toQPoint(pane.toScreen(point));
    return polygon;
}

} // namespace stainscope
