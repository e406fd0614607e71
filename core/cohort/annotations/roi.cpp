#include "core/cohort/annotations/roi.h"

#include "core/align/alignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace stainscope {
namespace {

using Vertices = Roi::Vertices;

double cross(SlidePoint a, SlidePoint b) {
    return a.x * b.y - a.y * b.x;
}

void forEachSide(const Vertices& vertices, bool isClosed, const auto& visit) {
    for (std::size_t index = 1; index < vertices.size(); ++index)
        visit(vertices[index - 1], vertices[index]);
    if (isClosed && vertices.size() > 1)
        visit(vertices.back(), vertices.front());
}

double xWhereSideMeets(SlidePoint a, SlidePoint b, double y) {
    return a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
}

bool encloses(const Vertices& ring, SlidePoint point) {
    bool isInside = false;
    forEachSide(ring, true, [&](SlidePoint a, SlidePoint b) {
        if ((a.y > point.y) != (b.y > point.y) && point.x < xWhereSideMeets(a, b, point.y))
            isInside = !isInside;
    });
    return isInside;
}

/// The shoelace formula counts a loop as often as the ring winds round it, and with its sign. What
/// that gets wrong is summed along rows, and is nothing for a ring that does not cross itself.
double ringArea(const Vertices& ring) {
    if (ring.size() < 3)
        return 0;
    double wound = 0;
    forEachSide(ring, true, [&](SlidePoint a, SlidePoint b) {
        wound += cross(a - ring.front(), b - ring.front()) / 2;
    });
    const auto [top, bottom] = std::ranges::minmax(ring, {}, &SlidePoint::y);
    if (top.y == bottom.y)
        return 0;
    constexpr std::size_t mostSteps = 4'000'000;
    const std::size_t rowCount = std::clamp<std::size_t>(mostSteps / ring.size(), 8, 256);
    const double rowHeight = (bottom.y - top.y) / static_cast<double>(rowCount);
    double correction = 0;
    std::vector<std::pair<double, int>> crossings;
    for (std::size_t row = 0; row < rowCount; ++row) {
        const double y = top.y + (static_cast<double>(row) + 0.5) * rowHeight;
        crossings.clear();
        forEachSide(ring, true, [&](SlidePoint a, SlidePoint b) {
            if ((a.y > y) != (b.y > y))
                crossings.emplace_back(xWhereSideMeets(a, b, y),
                                       (b.y < a.y) == (wound >= 0) ? 1 : -1);
        });
        std::ranges::sort(crossings);
        int winding = 0;
        for (std::size_t index = 1; index < crossings.size(); ++index) {
            winding += crossings[index - 1].second;
            correction += (std::abs(winding % 2) - winding) * rowHeight *
                          (crossings[index].first - crossings[index - 1].first);
        }
    }
    return std::abs(wound) + correction;
}

Vertices ellipseIn(const Vertices& box) {
    const SlidePoint centre = (box[0] + box[2]) * 0.5;
    const SlidePoint across = (box[1] - box[0]) * 0.5;
    const SlidePoint down = (box[3] - box[0]) * 0.5;
    Vertices curve;
    for (int step = 0; step < ellipseVertexCount; ++step) {
        const double angle = 2 * std::numbers::pi * step / ellipseVertexCount;
        curve.push_back(centre + across * std::cos(angle) + down * std::sin(angle));
    }
    return curve;
}

Vertices subdivided(const Vertices& ring, double longestSide) {
    Vertices finer;
    forEachSide(ring, true, [&](SlidePoint a, SlidePoint b) {
        const double steps = std::max(1., std::ceil(distance(a, b) / longestSide));
        for (int step = 0; step < steps; ++step)
            finer.push_back(a + (b - a) * (step / steps));
    });
    return finer;
}

} // namespace

Roi Roi::of(Kind kind, Vertices vertices) {
    Roi roi{.kind = kind};
    roi.parts.push_back({.vertices = std::move(vertices)});
    return roi;
}

Roi Roi::inBox(Kind kind, const SlideRect& box) {
    const double right = box.x + box.width;
    const double bottom = box.y + box.height;
    return of(kind, {{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}});
}

std::vector<Roi::Part> Roi::outlines() const {
    if (kind == Kind::Ellipse)
        return {{.vertices = ellipseIn(parts.front().vertices)}};
    return parts;
}

std::size_t Roi::vertexCount() const {
    std::size_t count = 0;
    forEachRing([&](const Vertices& ring) { count += ring.size(); });
    return count;
}

SlideRect Roi::bounds() const {
    if (kind == Kind::Ellipse) {
        const Vertices& box = parts.front().vertices;
        const SlidePoint centre = (box[0] + box[2]) * 0.5;
        const double width = std::hypot(box[1].x - box[0].x, box[3].x - box[0].x);
        const double height = std::hypot(box[1].y - box[0].y, box[3].y - box[0].y);
        return {centre.x - width / 2, centre.y - height / 2, width, height};
    }
    constexpr double far = std::numeric_limits<double>::infinity();
    SlidePoint least{far, far};
    SlidePoint most{-far, -far};
    forEachRing([&](const Vertices& ring) {
        for (const auto [x, y] : ring) {
            least = {std::min(least.x, x), std::min(least.y, y)};
            most = {std::max(most.x, x), std::max(most.y, y)};
        }
    });
    return least.x == far ? SlideRect()
                          : SlideRect{least.x, least.y, most.x - least.x, most.y - least.y};
}

bool Roi::contains(SlidePoint point) const {
    if (kind == Kind::Ellipse)
        return encloses(ellipseIn(parts.front().vertices), point);
    const auto holds = [&](const Vertices& ring) { return encloses(ring, point); };
    return hasArea() && std::ranges::any_of(parts, [&](const Part& part) {
               return holds(part.vertices) && std::ranges::none_of(part.holes, holds);
           });
}

double Roi::area() const {
    if (!hasArea())
        return 0;
    if (kind != Kind::Polygon) {
        const Vertices& box = parts.front().vertices;
        return std::abs(cross(box[1] - box[0], box[3] - box[0])) *
               (kind == Kind::Ellipse ? std::numbers::pi / 4 : 1);
    }
    double sum = 0;
    for (const Part& part : parts) {
        double rest = ringArea(part.vertices);
        for (const Vertices& hole : part.holes)
            rest -= ringArea(hole);
        sum += std::max(rest, 0.);
    }
    return sum;
}

double Roi::length() const {
    if (kind == Kind::Ellipse)
        return Roi{Kind::Polygon, outlines()}.length();
    double sum = 0;
    if (kind != Kind::Points)
        forEachRing([&](const Vertices& ring) {
            forEachSide(ring, hasArea(),
                        [&](SlidePoint a, SlidePoint b) { sum += distance(a, b); });
        });
    return sum;
}

Roi Roi::shifted(SlidePoint offset) const {
    Roi moved = *this;
    moved.forEachRing([&](Vertices& ring) {
        for (SlidePoint& vertex : ring)
            vertex = vertex + offset;
    });
    return moved;
}

Roi carriedOver(const Roi& roi, const Alignment& from, const Alignment& to) {
    Roi carried{roi.hasArea() ? Roi::Kind::Polygon : roi.kind, roi.outlines()};
    // Sections bend over hundreds of micrometres. No shape gains more than some thousand vertices.
    constexpr double straightMicrons = 50;
    const double micronsPerPixel = from.rigidNear({}).scale();
    const double longestSide = std::max(straightMicrons / micronsPerPixel, roi.length() / 2000);
    carried.forEachRing([&](Vertices& ring) {
        if (roi.hasArea())
            ring = subdivided(ring, longestSide);
        for (SlidePoint& vertex : ring)
            vertex = to.toSlide(from.toCase(vertex));
    });
    return carried;
}

} // namespace stainscope
