#include "ui/viewer/region_sketch.h"

#include "viz/view/shapes.h"

#include <QPainterPath>

namespace stainscope {
namespace {

/// In points: closer than this is the same place.
constexpr double cornerSpacing = 4;

} // namespace

RegionSketch::RegionSketch(Shape shape, const PaneGeometry& pane, QPointF start)
    : shape_(shape), slide_(pane.slide), corners_{pane.toScreen.inverse()(toScreenPoint(start))},
      pointer_(corners_.front()) {}

std::vector<SlidePoint> RegionSketch::outline(const PaneGeometry& pane) const {
    std::vector<SlidePoint> points;
    if (shape_ == Shape::Polygon) {
        points = corners_;
        points.push_back(pointer_);
        return points;
    }
    // Upright on the screen, however the slide is turned.
    const QRectF box(toQPoint(pane.toScreen(corners_.front())), toQPoint(pane.toScreen(pointer_)));
    QPainterPath path;
    if (shape_ == Shape::Ellipse)
        path.addEllipse(box.normalized());
    else
        path.addRect(box.normalized());
    for (const QPointF corner : path.toFillPolygon())
        points.push_back(pane.toScreen.inverse()(toScreenPoint(corner)));
    return points;
}

void RegionSketch::move(const PaneGeometry& pane, QPointF position, bool isPressed) {
    pointer_ = pane.toScreen.inverse()(toScreenPoint(position));
    if (shape_ == Shape::Polygon && isPressed &&
        distance(pane.toScreen(corners_.back()), toScreenPoint(position)) >= cornerSpacing)
        corners_.push_back(pointer_);
}

bool RegionSketch::release(const PaneGeometry& pane, QPointF position) {
    move(pane, position, true);
    const bool isClosed =
        corners_.size() > 3 &&
        distance(pane.toScreen(corners_.front()), toScreenPoint(position)) < 2 * cornerSpacing;
    const bool isTraced = isFirstStroke_ && corners_.size() > 2;
    isFirstStroke_ = false;
    return shape_ != Shape::Polygon || isTraced || isClosed;
}

std::vector<SlidePoint> RegionSketch::finish(const PaneGeometry& pane) const {
    std::vector<SlidePoint> points = shape_ == Shape::Polygon ? corners_ : outline(pane);
    const QRectF box = onScreen(points, pane).boundingRect();
    if (points.size() < 3 || box.width() < cornerSpacing || box.height() < cornerSpacing)
        points.clear();
    return points;
}

} // namespace stainscope
