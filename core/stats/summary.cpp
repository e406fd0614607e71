#include "core/stats/summary.h"

#include <boost/math/statistics/univariate_statistics.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace stainscope {
namespace {

double quantileOfSorted(const std::vector<double>& sorted, double share) {
    const double rank = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    const auto above = std::min(below + 1, sorted.size() - 1);
    return std::lerp(sorted[below], sorted[above], rank - std::floor(rank));
}

} // namespace

SampleSummary summarise(std::span<const double> values) {
    std::vector<double> sorted;
    std::ranges::copy_if(values, std::back_inserter(sorted),
                         [](double value) { return std::isfinite(value); });
    std::ranges::sort(sorted);

    SampleSummary summary{.count = sorted.size()};
    if (sorted.empty())
        return summary;
    summary.mean = boost::math::statistics::mean(sorted);
    if (sorted.size() > 1)
        summary.sd = std::sqrt(boost::math::statistics::sample_variance(sorted));
    summary.lowerQuartile = quantileOfSorted(sorted, 0.25);
    summary.median = quantileOfSorted(sorted, 0.5);
    summary.upperQuartile = quantileOfSorted(sorted, 0.75);

    const double reach = 1.5 * (summary.upperQuartile - summary.lowerQuartile);
    const double lowest = *std::ranges::lower_bound(sorted, summary.lowerQuartile - reach);
    const double highest = *--std::ranges::upper_bound(sorted, summary.upperQuartile + reach);
    summary.lowerWhisker = std::min(lowest, summary.lowerQuartile);
    summary.upperWhisker = std::max(highest, summary.upperQuartile);
    return summary;
}

} // namespace stainscope
