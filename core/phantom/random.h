#pragma once

#include "core/base/geometry.h"

#include <cmath>
#include <cstdint>
#include <numbers>

namespace stainscope::phantom {

constexpr double fullTurn = 2 * std::numbers::pi;

/// SplitMix64's finaliser over two numbers.
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
    std::uint64_t z = seed + 0x9e3779b97f4a7c15 * (value + 1);
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

inline CasePoint polar(double radius, double angle) {
    return {radius * std::cos(angle), radius * std::sin(angle)};
}

/// The standard distributions differ between libraries, and a seed must mean one case everywhere.
class Random {
public:
    explicit Random(std::uint64_t seed) : seed_(seed) {}

    std::uint64_t bits() { return mix(seed_, count_++); }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
    }
    /// 1, give or take `spread`.
    double factor(double spread) { return between(1 - spread, 1 + spread); }
    double angle() { return between(0, fullTurn); }
    double sign() { return chance(0.5) ? 1 : -1; }
    bool chance(double probability) { return between(0, 1) < probability; }
    CasePoint inSquare(double low, double high) { return {between(low, high), between(low, high)}; }

private:
    std::uint64_t seed_;
    std::uint64_t count_ = 0;
};

/// The dice of one square of an endless grid.
inline Random randomAt(std::uint64_t seed, double column, double row) {
    return Random(mix(seed, static_cast<std::uint64_t>(static_cast<std::int64_t>(column) +
                                                       static_cast<std::int64_t>(row) * 1000003)));
}

/// Smooth noise between −1 and 1, with features about `size` across.
inline double noise(std::uint64_t seed, CasePoint point, double size) {
    const double column = std::floor(point.x / size);
    const double row = std::floor(point.y / size);
    const auto ease = [](double t) { return t * t * (3 - 2 * t); };
    const double across = ease(point.x / size - column);
    const auto along = [&](double y) {
        const double left = randomAt(seed, column, y).between(-1, 1);
        return left + (randomAt(seed, column + 1, y).between(-1, 1) - left) * across;
    };
    const double top = along(row);
    return top + (along(row + 1) - top) * ease(point.y / size - row);
}

} // namespace stainscope::phantom
