#include "ui/viewer/region_sketch.h"

#include "viz/view/shapes.h"

#include <algorithm>
#include <utility>

namespace stainscope {
namespace {

/// In points: closer than this is the same place.
constexpr double cornerSpacing = 4;

} // namespace

RegionSketch::RegionSketch(Shape shape, const PaneGeometry& pane, QPointF start)
    : shape_(shape), slide_(pane.slide), corners_{pane.toScreen.inverse()(toScreenPoint(start))},
      pointer_(corners_.front()) {}

Roi RegionSketch::roi(const PaneGeometry& pane) const {
    if (shape_ != Shape::Rectangle && shape_ != Shape::Ellipse) {
        Roi::Vertices vertices = corners_;
        vertices.push_back(pointer_);
        return Roi::of(shape_ == Shape::Polygon ? Roi::Kind::Polygon : Roi::Kind::Line,
                       std::move(vertices));
    }
    // Upright on the screen, however the slide is turned.
    Roi::Vertices box;
    for (const ScreenPoint corner : cornersOf(
             boxAround(std::vector{pane.toScreen(corners_.front()), pane.toScreen(pointer_)})))
        box.push_back(pane.toScreen.inverse()(corner));
    return Roi::of(shape_ == Shape::Ellipse ? Roi::Kind::Ellipse : Roi::Kind::Rectangle,
                   std::move(box));
}

bool RegionSketch::endsAt(const PaneGeometry& pane, QPointF position) const {
    return distance(pane.toScreen(corners_.back()), toScreenPoint(position)) < cornerSpacing;
}

void RegionSketch::move(const PaneGeometry& pane, QPointF position, bool isPressed) {
    pointer_ = pane.toScreen.inverse()(toScreenPoint(position));
    if (hasManyCorners() && isPressed && !endsAt(pane, position))
        corners_.push_back(pointer_);
}

bool RegionSketch::release(const PaneGeometry& pane, QPointF position) {
    move(pane, position, true);
    const bool isTraced = std::exchange(isFirstStroke_, false) && corners_.size() > 2;
    if (!hasManyCorners())
        return shape_ != Shape::Ruler || !endsAt(pane, position);
    const bool isClosed =
        shape_ == Shape::Polygon && corners_.size() > 3 &&
        distance(pane.toScreen(corners_.front()), toScreenPoint(position)) < 2 * cornerSpacing;
    // The click that closes a polygon is no corner of it.
    if (isClosed && !isTraced)
        corners_.pop_back();
    return isTraced || isClosed;
}

std::optional<Roi> RegionSketch::finish(const PaneGeometry& pane) const {
    Roi drawn = roi(pane);
    Roi::Vertices& vertices = drawn.parts.front().vertices;
    if (hasManyCorners())
        vertices.pop_back();
    const QRectF box = onScreen(vertices, pane).boundingRect();
    const bool isSlip =
        drawn.hasArea() ? vertices.size() < 3 || std::min(box.width(), box.height()) < cornerSpacing
                        : std::max(box.width(), box.height()) < cornerSpacing / 2;
    return isSlip ? std::nullopt : std::optional(std::move(drawn));
}

} // namespace stainscope
