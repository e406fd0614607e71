#pragma once

#include "core/nn/case_features.h"

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace stainscope::nn {

/// Finds the nearest of some points exactly, in a k-d tree.
class NearestPoints {
public:
    /// Squared distance and index.
    using Found = std::pair<double, std::int32_t>;

    /// The points must outlive it.
    explicit NearestPoints(std::span<const Point<GlassSpace>> points);

    /// The `count` other points nearest to the one at `index`, or all there are. Nearest first.
    [[nodiscard]] std::vector<Found> around(std::int32_t index, std::size_t count) const;

private:
    [[nodiscard]] double along(bool vertical, std::int32_t index) const {
        return vertical ? points_[index].y : points_[index].x;
    }

    void arrange(std::span<std::int32_t> part, bool vertical);
    void search(std::span<const std::int32_t> part, bool vertical, std::int32_t index,
                std::size_t count, std::vector<Found>& found) const;

    std::span<const Point<GlassSpace>> points_;
    /// A part's middle element divides it, along x and y in turn.
    std::vector<std::int32_t> tree_;
};

} // namespace stainscope::nn
