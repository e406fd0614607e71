#include "core/cohort/annotations/untangle.h"

#include <QPainterPath>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace stainscope {
namespace {

/// The work is quadratic in each at worst, and no hand draws more.
constexpr std::size_t mostVertices = 20'000;
constexpr std::size_t mostCrossings = 1'000;

std::size_t crossingCount(const Roi& roi) {
    struct Side {
        SlidePoint left;
        SlidePoint right;
    };
    std::vector<Side> sides;
    roi.forEachRing([&](const Roi::Vertices& ring) {
        for (std::size_t index = 0; index < ring.size(); ++index) {
            const SlidePoint a = ring[index];
            const SlidePoint b = ring[(index + 1) % ring.size()];
            sides.push_back(a.x < b.x ? Side{a, b} : Side{b, a});
        }
    });
    std::ranges::sort(sides, {}, [](const Side& side) { return side.left.x; });
    const auto parts = [](const Side& line, const Side& other) {
        const SlidePoint along = line.right - line.left;
        const auto offset = [&](SlidePoint point) {
            return along.x * (point.y - line.left.y) - along.y * (point.x - line.left.x);
        };
        constexpr double rounding = 1e-6;
        const auto [least, most] = std::minmax({offset(other.left), offset(other.right)});
        return least < -rounding && most > rounding;
    };
    std::size_t count = 0;
    for (auto side = sides.begin(); side != sides.end(); ++side)
        for (auto next = side + 1; next != sides.end() && next->left.x <= side->right.x; ++next)
            if (parts(*side, *next) && parts(*next, *side))
                ++count;
    return count;
}

/// Cuts a closed outline wherever it touches itself.
void addLoops(const QPolygonF& outline, std::vector<Roi>& loops) {
    Roi::Vertices chain;
    for (const QPointF point : outline) {
        const SlidePoint vertex{point.x(), point.y()};
        const auto earlier = std::ranges::find(chain, vertex);
        if (chain.end() - earlier >= 3)
            loops.push_back(Roi::of(Roi::Kind::Polygon, {earlier, chain.end()}));
        chain.erase(earlier, chain.end());
        chain.push_back(vertex);
    }
}

/// The middle of a side, which no other loop touches.
SlidePoint pointOn(const Roi& loop) {
    const Roi::Vertices& ring = loop.parts.front().vertices;
    return (ring[0] + ring[1]) * 0.5;
}

} // namespace

Roi untangled(Roi roi) {
    if (roi.kind != Roi::Kind::Polygon || roi.vertexCount() > mostVertices)
        return roi;
    if (const std::size_t count = crossingCount(roi); count == 0 || count > mostCrossings)
        return roi;
    QPainterPath path;
    // A lone outline that curls inwards means no hole.
    const bool hasHoles =
        std::ranges::any_of(roi.parts, [](const Roi::Part& part) { return !part.holes.empty(); });
    path.setFillRule(hasHoles ? Qt::OddEvenFill : Qt::WindingFill);
    roi.forEachRing([&](const Roi::Vertices& ring) {
        QPolygonF polygon;
        for (const auto [x, y] : ring)
            polygon << QPointF(x, y);
        path.addPolygon(polygon);
        path.closeSubpath();
    });
    std::vector<Roi> loops;
    for (const QPolygonF& outline : path.simplified().toSubpathPolygons())
        addLoops(outline, loops);
    std::multimap<double, Roi, std::greater<>> bySize;
    for (Roi& loop : loops)
        bySize.emplace(loop.area(), std::move(loop));

    // Pieces and holes that were there before are kept, however small.
    const bool isOneOutline = roi.parts.size() == 1 && !hasHoles;
    Roi pieces;
    for (const auto& [area, loop] : bySize) {
        if (isOneOutline && area < bySize.begin()->first / 100)
            break;
        const SlidePoint probe = pointOn(loop);
        const auto around = std::ranges::find_if(pieces.parts, [&](const Roi::Part& part) {
            return Roi{Roi::Kind::Polygon, {part}}.contains(probe);
        });
        if (around == pieces.parts.end())
            pieces.parts.push_back(loop.parts.front());
        else
            around->holes.push_back(loop.parts.front().vertices);
    }
    return pieces.parts.empty() ? roi : pieces;
}

} // namespace stainscope
