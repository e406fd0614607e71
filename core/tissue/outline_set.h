#pragma once

#include "core/tissue/nucleus.h"

#include <span>
#include <vector>

namespace stainscope {

/// As seen on the screen.
bool isClockwise(const SlideOutline& outline);

/// The union of some outlines, indexed to place many points. With no outlines it is everywhere.
class OutlineSet {
public:
    explicit OutlineSet(std::span<const SlideOutline> outlines);

    [[nodiscard]] bool contains(SlidePoint point) const;

    /// May also be true of an area that is only near.
    [[nodiscard]] bool touches(const SlideRect& area) const;

private:
    struct Edge {
        SlidePoint from;
        SlidePoint to;
    };

    [[nodiscard]] std::size_t bandOf(double y) const;

    /// Horizontal strips, each with the edges that cross it.
    std::vector<std::vector<Edge>> bands_;
    double top_ = 0;
    double bandHeight_ = 1;
};

} // namespace stainscope
