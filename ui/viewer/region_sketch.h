#pragma once

#include "core/cohort/annotations/roi.h"
#include "viz/view/overlay.h"

#include <optional>
#include <vector>

namespace stainscope {

enum class Shape { Polygon, Rectangle, Ellipse, Ruler, Polyline };

/// A shape while it is being drawn. It is kept on the slide, so the view may move meanwhile.
/// Polygons and lines are either drawn in one drag, or clicked corner by corner.
class RegionSketch {
public:
    RegionSketch(Shape shape, const PaneGeometry& pane, QPointF start);

    [[nodiscard]] std::size_t slide() const { return slide_; }
    /// Up to the pointer.
    [[nodiscard]] Roi roi(const PaneGeometry& pane) const;

    void move(const PaneGeometry& pane, QPointF position, bool isPressed);
    /// True if that completes the shape.
    bool release(const PaneGeometry& pane, QPointF position);
    /// Whether `position` is where the last corner was put.
    [[nodiscard]] bool endsAt(const PaneGeometry& pane, QPointF position) const;
    /// Empty if it is next to nothing.
    [[nodiscard]] std::optional<Roi> finish(const PaneGeometry& pane) const;

private:
    [[nodiscard]] bool hasManyCorners() const {
        return shape_ == Shape::Polygon || shape_ == Shape::Polyline;
    }

    Shape shape_;
    std::size_t slide_;
    std::vector<SlidePoint> corners_;
    SlidePoint pointer_;
    bool isFirstStroke_ = true;
};

} // namespace stainscope
