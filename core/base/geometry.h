#pragma once

#include <cmath>

namespace stainscope {

/// Level-0 pixels of one slide. Pixel (0, 0) covers the square from (0, 0) to (1, 1).
struct SlideSpace;
/// Micrometres on a case's reference slide, to which the other slides are aligned.
struct CaseSpace;
/// Device-independent points of a pane or a figure.
struct ScreenSpace;

template <class Space>
struct Point {
    double x = 0;
    double y = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
    friend double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }
    friend bool operator==(Point, Point) = default;
};

template <class Space>
struct Rect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    [[nodiscard]] Point<Space> centre() const { return {x + width / 2, y + height / 2}; }
    [[nodiscard]] bool contains(Point<Space> point) const {
        return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
    }
    friend bool operator==(const Rect&, const Rect&) = default;
};

/// x' = xx·x + xy·y + dx and y' = yx·x + yy·y + dy.
template <class From, class To>
struct Affine {
    double xx = 1;
    double xy = 0;
    double dx = 0;
    double yx = 0;
    double yy = 1;
    double dy = 0;

    static Affine scaling(double factor) { return {factor, 0, 0, 0, factor, 0}; }

    Point<To> operator()(Point<From> p) const {
        return {xx * p.x + xy * p.y + dx, yx * p.x + yy * p.y + dy};
    }

    /// Negative for a mirror image.
    [[nodiscard]] double determinant() const { return xx * yy - xy * yx; }
    [[nodiscard]] double scale() const { return std::sqrt(std::abs(determinant())); }

    [[nodiscard]] Affine<To, From> inverse() const {
        const double d = determinant();
        return {yy / d, -xy / d, (xy * dy - yy * dx) / d, -yx / d, xx / d, (yx * dx - xx * dy) / d};
    }

    template <class Next>
    [[nodiscard]] Affine<From, Next> then(const Affine<To, Next>& n) const {
        return {n.xx * xx + n.xy * yx, n.xx * xy + n.xy * yy, n.xx * dx + n.xy * dy + n.dx,
                n.yx * xx + n.yy * yx, n.yx * xy + n.yy * yy, n.yx * dx + n.yy * dy + n.dy};
    }
};

using SlidePoint = Point<SlideSpace>;
using CasePoint = Point<CaseSpace>;
using ScreenPoint = Point<ScreenSpace>;
using SlideRect = Rect<SlideSpace>;
using CaseRect = Rect<CaseSpace>;

} // namespace stainscope
