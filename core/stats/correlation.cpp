#include "core/stats/correlation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <vector>

namespace stainscope {
namespace {

/// Less their mean.
std::vector<double> centredRanks(std::span<const double> values) {
    std::vector<std::size_t> order(values.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return values[index]; });

    std::vector<double> ranks(values.size());
    double start = -0.5 * static_cast<double>(values.size());
    const auto equal = [&](std::size_t a, std::size_t b) { return values[a] == values[b]; };
    for (const auto run : order | std::views::chunk_by(equal)) {
        const auto length = static_cast<double>(run.size());
        for (const std::size_t index : run)
            ranks[index] = start + length / 2;
        start += length;
    }
    return ranks;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

} // namespace

double rankCorrelation(std::span<const double> first, std::span<const double> second) {
    const std::vector<double> a = centredRanks(first);
    const std::vector<double> b = centredRanks(second);
    const double spread = std::sqrt(dot(a, a) * dot(b, b));
    return spread > 0 ? dot(a, b) / spread : std::numeric_limits<double>::quiet_NaN();
}

} // namespace stainscope
