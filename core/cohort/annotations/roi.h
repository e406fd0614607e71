#pragma once

#include "core/base/geometry.h"

#include <cstddef>
#include <vector>

namespace stainscope {

class Alignment;

/// A multiple of four, so that the curve touches the four sides of its box.
constexpr int ellipseVertexCount = 128;

/// A shape in one slide's level-0 pixels.
struct Roi {
    enum class Kind { Rectangle, Ellipse, Polygon, Points, Line };

    /// A ring does not repeat its first vertex.
    using Vertices = std::vector<SlidePoint>;

    struct Part {
        Vertices vertices;
        std::vector<Vertices> holes{};

        friend bool operator==(const Part&, const Part&) = default;
    };

    Kind kind = Kind::Polygon;
    /// A rectangle or an ellipse has one: the four corners of its box, which may be turned. Points
    /// share one. A ruler is a line of two vertices.
    std::vector<Part> parts;

    static Roi of(Kind kind, Vertices vertices);
    /// Upright on the slide.
    static Roi inBox(Kind kind, const SlideRect& box);

    [[nodiscard]] bool hasArea() const { return kind != Kind::Points && kind != Kind::Line; }
    /// `parts`, but with an ellipse as its curve. Fill them by the even-odd rule.
    [[nodiscard]] std::vector<Part> outlines() const;
    [[nodiscard]] std::size_t vertexCount() const;
    [[nodiscard]] SlideRect bounds() const;
    [[nodiscard]] bool contains(SlidePoint point) const;

    /// In square pixels, without the holes. Right also for an outline that crosses itself.
    [[nodiscard]] double area() const;
    /// In pixels: of a line, or around an area and its holes.
    [[nodiscard]] double length() const;

    /// Calls `visit` on the vertices of each part and each hole.
    void forEachRing(this auto& self, const auto& visit) {
        for (auto& part : self.parts) {
            visit(part.vertices);
            for (auto& hole : part.holes)
                visit(hole);
        }
    }
    [[nodiscard]] Roi shifted(SlidePoint offset) const;

    friend bool operator==(const Roi&, const Roi&) = default;
};

/// The same tissue on another slide. Sides bend with the alignment, so every area is a polygon.
Roi carriedOver(const Roi& roi, const Alignment& from, const Alignment& to);

} // namespace stainscope
