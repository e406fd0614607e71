#include "core/nn/nuclei/nearest_points.h"

#include <algorithm>
#include <numeric>

namespace stainscope::nn {

NearestPoints::NearestPoints(std::span<const Point<GlassSpace>> points)
    : points_(points), tree_(points.size()) {
    std::ranges::iota(tree_, 0);
    arrange(tree_, false);
}

void NearestPoints::arrange(std::span<std::int32_t> part, bool vertical) {
    if (part.size() < 2)
        return;
    const std::size_t middle = part.size() / 2;
    std::ranges::nth_element(part, part.begin() + middle, {}, [&](std::int32_t index) {
        return std::pair(along(vertical, index), index);
    });
    arrange(part.first(middle), !vertical);
    arrange(part.subspan(middle + 1), !vertical);
}

void NearestPoints::search(std::span<const std::int32_t> part, bool vertical, std::int32_t index,
                           std::size_t count, std::vector<Found>& found) const {
    if (part.empty())
        return;
    const std::size_t middle = part.size() / 2;
    if (part[middle] != index) {
        const auto [x, y] = points_[part[middle]] - points_[index];
        const Found candidate(x * x + y * y, part[middle]);
        found.insert(std::ranges::upper_bound(found, candidate), candidate);
        if (found.size() > count)
            found.pop_back();
    }
    const double past = along(vertical, index) - along(vertical, part[middle]);
    const auto before = part.first(middle);
    const auto after = part.subspan(middle + 1);
    search(past < 0 ? before : after, !vertical, index, count, found);
    if (found.size() < count || past * past < found.back().first)
        search(past < 0 ? after : before, !vertical, index, count, found);
}

std::vector<NearestPoints::Found> NearestPoints::around(std::int32_t index,
                                                        std::size_t count) const {
    std::vector<Found> found;
    found.reserve(count + 1);
    if (count > 0)
        search(tree_, false, index, count, found);
    return found;
}

} // namespace stainscope::nn
