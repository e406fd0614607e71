#include "core/pipeline/measure/scanline_region.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

using Stretch = ScanlineRegion::Stretch;

/// Metres of outline at a micrometre a row.
constexpr std::size_t mostCrossings = 10'000'000;

struct Crossing {
    int row = 0;
    double x = 0;

    friend auto operator<=>(const Crossing&, const Crossing&) = default;
};

/// Where the outlines cross the middles of rows, in order. There is an even number in each row.
std::vector<Crossing> crossingsOf(const Roi& shape, const SlideRect& clip, double rowHeight,
                                  std::size_t& allowance) {
    const auto firstRowBelow = [&](double y) {
        return static_cast<int>(
            std::ceil(std::clamp(y, clip.y, clip.y + clip.height) / rowHeight - 0.5));
    };
    std::vector<Crossing> crossings;
    if (!shape.hasArea())
        return crossings;
    const Roi polygon{.parts = shape.outlines()};
    polygon.forEachRing([&](const Roi::Vertices& ring) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const auto [top, bottom] =
                std::ranges::minmax(ring[i], ring[(i + 1) % ring.size()], {}, &SlidePoint::y);
            for (int row = firstRowBelow(top.y), end = firstRowBelow(bottom.y); row < end; ++row) {
                if (allowance-- == 0)
                    throw Error("The outline is too intricate to measure.");
                const double along = ((row + 0.5) * rowHeight - top.y) / (bottom.y - top.y);
                crossings.emplace_back(row, std::clamp(std::lerp(top.x, bottom.x, along), clip.x,
                                                       clip.x + clip.width));
            }
        }
    });
    std::ranges::sort(crossings);
    return crossings;
}

} // namespace

ScanlineRegion::ScanlineRegion(std::span<const Roi> shapes, const SlideRect& clip, double rowHeight)
    : rowHeight_(rowHeight) {
    std::vector<std::pair<Crossing, double>> stretches;
    std::size_t allowance = mostCrossings;
    for (const Roi& shape : shapes) {
        const std::vector<Crossing> crossings = crossingsOf(shape, clip, rowHeight, allowance);
        for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
            if (crossings[i].x < crossings[i + 1].x)
                stretches.emplace_back(crossings[i], crossings[i + 1].x);
    }
    if (stretches.empty())
        return;
    std::ranges::sort(stretches);

    firstRow_ = stretches.front().first.row;
    rows_.resize(stretches.back().first.row - firstRow_ + 1);
    double left = std::numeric_limits<double>::max();
    double right = std::numeric_limits<double>::lowest();
    for (const auto& [start, to] : stretches) {
        std::vector<Stretch>& own = rows_[start.row - firstRow_];
        if (!own.empty() && start.x <= own.back().to)
            own.back().to = std::max(own.back().to, to);
        else
            own.emplace_back(start.x, to);
        left = std::min(left, start.x);
        right = std::max(right, to);
    }
    bounds_ = {left, firstRow_ * rowHeight, right - left,
               static_cast<double>(rows_.size()) * rowHeight};
}

std::span<const Stretch> ScanlineRegion::row(int index) const {
    if (index < firstRow_ || index - firstRow_ >= std::ssize(rows_))
        return {};
    return rows_[index - firstRow_];
}

double ScanlineRegion::area() const {
    double length = 0;
    for (const Stretch& stretch : rows_ | std::views::join)
        length += stretch.to - stretch.from;
    return length * rowHeight_;
}

SlidePoint ScanlineRegion::innerPoint() const {
    for (std::size_t index = rows_.size() / 2; index < rows_.size(); ++index) {
        if (rows_[index].empty())
            continue;
        const auto [from, to] =
            std::ranges::max(rows_[index], {}, [](Stretch one) { return one.to - one.from; });
        return {(from + to) / 2, bounds_.y + (static_cast<double>(index) + 0.5) * rowHeight_};
    }
    return {};
}

bool ScanlineRegion::contains(SlidePoint point) const {
    if (!bounds_.contains(point))
        return false;
    const auto stretches = row(static_cast<int>(std::floor(point.y / rowHeight_)));
    const auto found = std::ranges::upper_bound(stretches, point.x, {}, &Stretch::to);
    return found != stretches.end() && found->from <= point.x;
}

bool ScanlineRegion::overlaps(const ScanlineRegion& other) const {
    if (bounds_.x + bounds_.width <= other.bounds_.x ||
        other.bounds_.x + other.bounds_.width <= bounds_.x)
        return false;
    const auto end =
        std::min(firstRow_ + std::ssize(rows_), other.firstRow_ + std::ssize(other.rows_));
    for (int index = std::max(firstRow_, other.firstRow_); index < end; ++index) {
        const auto theirs = other.row(index);
        for (const Stretch& own : row(index))
            if (const auto found = std::ranges::upper_bound(theirs, own.from, {}, &Stretch::to);
                found != theirs.end() && found->from < own.to)
                return true;
    }
    return false;
}

} // namespace stainscope
