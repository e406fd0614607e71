#pragma once

#include "core/cohort/annotations/roi.h"

#include <span>
#include <vector>

namespace stainscope {

/// A part of a slide as stretches along thin rows. Shapes that overlap or cross themselves need no
/// repair in this form, and it grows with their outlines and not with their area.
class ScanlineRegion {
public:
    struct Stretch {
        double from = 0;
        double to = 0;
    };

    ScanlineRegion() = default;
    /// What any of `shapes` covers within `clip`. Row r begins at y = r · rowHeight. Throws an
    /// Error if the outlines are absurdly long.
    ScanlineRegion(std::span<const Roi> shapes, const SlideRect& clip, double rowHeight);

    /// From left to right, and apart from each other.
    [[nodiscard]] std::span<const Stretch> row(int index) const;
    [[nodiscard]] const SlideRect& bounds() const { return bounds_; }
    /// In square pixels.
    [[nodiscard]] double area() const;

    /// Near the middle, and within the region unless that is empty.
    [[nodiscard]] SlidePoint innerPoint() const;
    [[nodiscard]] bool contains(SlidePoint point) const;
    /// `other` has rows of the same height.
    [[nodiscard]] bool overlaps(const ScanlineRegion& other) const;

private:
    double rowHeight_ = 1;
    int firstRow_ = 0;
    std::vector<std::vector<Stretch>> rows_;
    SlideRect bounds_;
};

} // namespace stainscope
