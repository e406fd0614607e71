#pragma once

#include <limits>
#include <span>
#include <vector>

// Each function gives what SciPy's gives with its default settings. Samples hold no NaN.

namespace stainscope {

/// Both are NaN if a sample is empty.
struct RankTest {
    double statistic = std::numeric_limits<double>::quiet_NaN();
    double p = std::numeric_limits<double>::quiet_NaN();
};

/// The U of `first`, and a two-sided p. That is exact if there are no ties and a sample has at most
/// eight values, and otherwise normal with corrections for ties and continuity.
RankTest mannWhitney(const std::vector<double>& first, const std::vector<double>& second);

/// H corrected for ties, and p from χ². Where SciPy has no answer because all values are equal,
/// H is 0 and p is 1.
RankTest kruskalWallis(std::span<const std::vector<double>> samples);

/// p values adjusted to control the false discovery rate. NaN stays NaN and counts as no test.
std::vector<double> benjaminiHochberg(std::span<const double> pValues);

} // namespace stainscope
