#include "core/stats/rank_tests.h"

#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

constexpr std::size_t largestExactSample = 8;

struct PooledRanks {
    /// By sample. Equal values share the mean of their ranks.
    std::vector<double> sums;
    double count = 0;
    /// Σ (t³ − t) over the runs of t equal values.
    double ties = 0;

    /// The share of the ranks' variance that the ties leave.
    [[nodiscard]] double tieCorrection() const {
        return 1 - ties / (count * count * count - count);
    }
};

PooledRanks rankTogether(std::span<const std::vector<double>> samples) {
    std::vector<std::pair<double, std::size_t>> pooled;
    for (std::size_t sample = 0; sample < samples.size(); ++sample)
        for (const double value : samples[sample])
            pooled.emplace_back(value, sample);
    std::ranges::sort(pooled);

    PooledRanks ranks{.sums = std::vector<double>(samples.size())};
    const auto equal = [](const auto& a, const auto& b) { return a.first == b.first; };
    for (const auto run : pooled | std::views::chunk_by(equal)) {
        const auto length = static_cast<double>(run.size());
        for (const std::size_t sample : run | std::views::values)
            ranks.sums[sample] += ranks.count + (length + 1) / 2;
        ranks.count += length;
        ranks.ties += length * length * length - length;
    }
    return ranks;
}

/// P(U ≤ u). The orderings with each U are the coefficients of the Gaussian binomial
/// Π (1 − q^(large + i)) / (1 − q^i) over i = 1 … small.
double exactLowerTail(std::size_t u, std::size_t small, std::size_t large) {
    std::vector<double> orderings(u + 1);
    orderings[0] = 1;
    double all = 1;
    for (std::size_t i = 1; i <= small; ++i) {
        for (std::size_t k = u; k >= large + i; --k)
            orderings[k] -= orderings[k - large - i];
        for (std::size_t k = i; k <= u; ++k)
            orderings[k] += orderings[k - i];
        all *= static_cast<double>(large + i) / static_cast<double>(i);
    }
    return std::reduce(orderings.begin(), orderings.end()) / all;
}

} // namespace

RankTest mannWhitney(const std::vector<double>& first, const std::vector<double>& second) {
    const auto [small, large] = std::minmax({first.size(), second.size()});
    if (small == 0)
        return {};
    const PooledRanks ranks = rankTogether(std::array{first, second});
    const auto size = static_cast<double>(first.size());
    const auto pairs = static_cast<double>(small * large);
    const double u = ranks.sums[0] - size * (size + 1) / 2;
    const double lowerU = std::min(u, pairs - u);

    if (ranks.ties == 0 && small <= largestExactSample)
        return {u, std::min(1.0, 2 * exactLowerTail(std::llround(lowerU), small, large))};
    const double distance = pairs / 2 - lowerU - 0.5;
    if (distance <= 0)
        return {u, 1};
    const double sd = std::sqrt(pairs * (ranks.count + 1) / 12 * ranks.tieCorrection());
    return {u, std::erfc(distance / sd / std::numbers::sqrt2)};
}

RankTest kruskalWallis(std::span<const std::vector<double>> samples) {
    if (samples.size() < 2 || std::ranges::any_of(samples, std::ranges::empty))
        return {};
    const PooledRanks ranks = rankTogether(samples);
    if (ranks.tieCorrection() <= 0)
        return {0, 1};

    double spread = 0;
    for (const auto& [sample, sum] : std::views::zip(samples, ranks.sums)) {
        const auto size = static_cast<double>(sample.size());
        spread += size * std::pow(sum / size - (ranks.count + 1) / 2, 2);
    }
    const double h = 12 * spread / (ranks.count * (ranks.count + 1)) / ranks.tieCorrection();
    return {h, boost::math::gamma_q(static_cast<double>(samples.size() - 1) / 2, h / 2)};
}

std::vector<double> benjaminiHochberg(std::span<const double> pValues) {
    std::vector<double> adjusted(pValues.begin(), pValues.end());
    std::vector<double*> falling;
    for (double& p : adjusted)
        if (!std::isnan(p))
            falling.push_back(&p);
    std::ranges::sort(falling, std::greater(), [](const double* p) { return *p; });

    const auto tests = static_cast<double>(falling.size());
    double rank = tests;
    double ceiling = 1;
    for (double* p : falling)
        *p = ceiling = std::min(ceiling, *p * tests / rank--);
    return adjusted;
}

} // namespace stainscope
