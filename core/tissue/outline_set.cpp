#include "core/tissue/outline_set.h"

#include <algorithm>
#include <ranges>

namespace stainscope {
namespace {

constexpr std::size_t bandCount = 256;

double cross(SlidePoint a, SlidePoint b) {
    return a.x * b.y - a.y * b.x;
}

} // namespace

bool isClockwise(const SlideOutline& outline) {
    double twiceArea = 0;
    for (std::size_t i = 0; i < outline.size(); ++i)
        twiceArea += cross(outline[i], outline[(i + 1) % outline.size()]);
    return twiceArea > 0;
}

OutlineSet::OutlineSet(std::span<const SlideOutline> outlines)
    : bands_(outlines.empty() ? 0 : bandCount) {
    auto heights = outlines | std::views::join | std::views::transform(&SlidePoint::y);
    if (heights.begin() == heights.end())
        return;
    const auto [top, bottom] = std::ranges::minmax(heights);
    top_ = top;
    bandHeight_ = std::max(1.0, (bottom - top) / bandCount);

    for (const SlideOutline& outline : outlines) {
        // All turn the same way, so that overlapping outlines add up and never cancel.
        const bool isForward = isClockwise(outline);
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const SlidePoint from = outline[i];
            const SlidePoint to = outline[(i + 1) % outline.size()];
            const std::size_t last = bandOf(std::max(from.y, to.y));
            for (std::size_t band = bandOf(std::min(from.y, to.y)); band <= last; ++band)
                bands_[band].push_back(isForward ? Edge{from, to} : Edge{to, from});
        }
    }
}

std::size_t OutlineSet::bandOf(double y) const {
    return static_cast<std::size_t>(std::clamp((y - top_) / bandHeight_, 0.0, bandCount - 1.0));
}

bool OutlineSet::contains(SlidePoint point) const {
    if (bands_.empty())
        return true;
    int winding = 0;
    for (const auto& [from, to] : bands_[bandOf(point.y)])
        if ((from.y <= point.y) != (to.y <= point.y)) {
            const int direction = to.y > from.y ? 1 : -1;
            winding += direction * cross(to - from, point - from) > 0 ? direction : 0;
        }
    return winding != 0;
}

bool OutlineSet::touches(const SlideRect& area) const {
    if (contains(area.centre()))
        return true;
    const auto isNear = [&](const Edge& edge) {
        const auto [left, right] = std::minmax(edge.from.x, edge.to.x);
        const auto [top, bottom] = std::minmax(edge.from.y, edge.to.y);
        return left <= area.x + area.width && right >= area.x && top <= area.y + area.height &&
               bottom >= area.y;
    };
    for (auto band = bandOf(area.y); band <= bandOf(area.y + area.height); ++band)
        if (std::ranges::any_of(bands_[band], isNear))
            return true;
    return false;
}

} // namespace stainscope
