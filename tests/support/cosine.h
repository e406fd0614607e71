#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

namespace stainscope::test {

/// Between each row of `a` and that of `b`. NaN if any is.
inline double leastCosine(std::span<const float> a, std::span<const float> b, std::size_t width) {
    double least = a.size() == b.size() ? 1 : std::nan("");
    for (std::size_t first = 0; first < a.size() && !std::isnan(least); first += width) {
        const auto dot = [&](std::span<const float> x, std::span<const float> y) {
            return std::transform_reduce(&x[first], &x[first] + width, &y[first], 0.0, std::plus(),
                                         [](double p, double q) { return p * q; });
        };
        least = std::min(dot(a, b) / std::sqrt(dot(a, a) * dot(b, b)), least);
    }
    return least;
}

} // namespace stainscope::test
