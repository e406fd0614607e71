#pragma once

#include "viz/view/overlay.h"

#include <vector>

namespace stainscope {

enum class Shape { Polygon, Rectangle, Ellipse };

/// A region while it is being drawn. It is kept on the slide, so the view may move meanwhile.
/// A polygon is either traced in one drag, or clicked corner by corner.
class RegionSketch {
public:
    RegionSketch(Shape shape, const PaneGeometry& pane, QPointF start);

    [[nodiscard]] std::size_t slide() const { return slide_; }
    /// Up to the pointer.
    [[nodiscard]] std::vector<SlidePoint> outline(const PaneGeometry& pane) const;

    void move(const PaneGeometry& pane, QPointF position, bool isPressed);
    /// True if that completes the region.
    bool release(const PaneGeometry& pane, QPointF position);
    /// Empty if it encloses next to nothing.
    [[nodiscard]] std::vector<SlidePoint> finish(const PaneGeometry& pane) const;

private:
    Shape shape_;
    std::size_t slide_;
    std::vector<SlidePoint> corners_;
    SlidePoint pointer_;
    bool isFirstStroke_ = true;
};

} // namespace stainscope
