#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace stainscope {

/// Thresholds of DAB are optical densities in steps of a hundredth.
constexpr int dabLevelsPerDensity = 100;
constexpr int highestDabLevel = 150;
constexpr double lowestDabThreshold = 1.0 / dabLevelsPerDensity;
constexpr double highestDabThreshold = 1.0 * highestDabLevel / dabLevelsPerDensity;

/// The highest step that a pixel or a cell reaches.
inline int dabLevelOf(float density) {
    return std::clamp(static_cast<int>(density * dabLevelsPerDensity), 0, highestDabLevel);
}

inline int dabLevelFrom(double threshold) {
    return std::clamp(static_cast<int>(std::lround(threshold * dabLevelsPerDensity)), 0,
                      highestDabLevel);
}

/// How many pixels or cells have each level of DAB, which answers for every threshold.
template <class Count>
struct DabTally {
    std::array<Count, highestDabLevel + 1> byLevel{};

    [[nodiscard]] double from(double threshold) const {
        return std::accumulate(byLevel.begin() + dabLevelFrom(threshold), byLevel.end(), 0.0);
    }
    [[nodiscard]] double total() const { return from(0); }
    /// NaN if nothing was counted.
    [[nodiscard]] double shareFrom(double threshold) const { return from(threshold) / total(); }

    template <class Other>
    void add(const DabTally<Other>& other) {
        for (std::size_t level = 0; level < byLevel.size(); ++level)
            byLevel[level] += other.byLevel[level];
    }
};

} // namespace stainscope
