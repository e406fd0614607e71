#pragma once

#include "core/base/geometry.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace stainscope {

/// Finds the items in a rectangle of a slide, however unevenly they lie. An item has the floats `x`
/// and `y`. They are kept in level strips, each sorted from left to right.
template <class Item>
class PointIndex {
public:
    PointIndex() = default;

    /// Quickest for rectangles a few times `stripHeight` high.
    PointIndex(const std::vector<Item>& items, double stripHeight) {
        if (items.empty())
            return;
        const auto [top, bottom] = std::ranges::minmax(items, {}, &Item::y);
        top_ = top.y;
        stripHeight_ = std::max(stripHeight, (bottom.y - top_) / static_cast<double>(items.size()));
        const auto stripOf = [&](const Item& item) {
            return static_cast<std::size_t>((item.y - top_) / stripHeight_);
        };
        starts_.resize(stripOf(bottom) + 2);
        for (const Item& item : items)
            ++starts_[stripOf(item) + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());

        items_.resize(items.size());
        std::vector<std::size_t> next = starts_;
        for (const Item& item : items)
            items_[next[stripOf(item)]++] = item;
        for (std::size_t strip = 0; strip + 1 < starts_.size(); ++strip)
            std::ranges::sort(items_.begin() + starts_[strip], items_.begin() + starts_[strip + 1],
                              {}, [](const Item& item) { return std::pair(item.x, item.y); });
    }

    /// Those at one place follow each other.
    [[nodiscard]] std::span<const Item> items() const { return items_; }

    void forEachIn(const SlideRect& area, const auto& visit) const {
        const double right = area.x + area.width;
        const double bottom = area.y + area.height;
        const auto stripsAbove = [&](double y) {
            return static_cast<std::size_t>(
                std::clamp((y - top_) / stripHeight_, 0., static_cast<double>(starts_.size() - 1)));
        };
        const std::size_t end = stripsAbove(bottom + stripHeight_);
        for (std::size_t strip = stripsAbove(area.y); strip < end; ++strip) {
            const auto row = items().first(starts_[strip + 1]).subspan(starts_[strip]);
            for (auto item = std::ranges::lower_bound(row, area.x, {}, &Item::x);
                 item != row.end() && item->x <= right; ++item)
                if (item->y >= area.y && item->y <= bottom)
                    visit(*item);
        }
    }

private:
    std::vector<Item> items_;
    /// By strip, and one more.
    std::vector<std::size_t> starts_{0};
    double top_ = 0;
    double stripHeight_ = 1;
};

/// The centre of a patch or nucleus, and its number.
struct NumberedPoint {
    float x = 0;
    float y = 0;
    std::uint32_t number = 0;
};

/// The centres of squares of `side` with these top-left corners.
inline PointIndex<NumberedPoint> indexCentres(std::span<const SlidePoint> corners, double side) {
    std::vector<NumberedPoint> centres;
    for (const auto [x, y] : corners)
        centres.push_back({static_cast<float>(x + side / 2), static_cast<float>(y + side / 2),
                           static_cast<std::uint32_t>(centres.size())});
    return {centres, side};
}

} // namespace stainscope
