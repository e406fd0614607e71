#pragma once

#include <cstddef>
#include <limits>
#include <span>

namespace stainscope {

/// A sample in a few numbers. Those that it is too small for are NaN.
struct SampleSummary {
    static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

    std::size_t count = 0;
    double mean = unknown;
    /// With n − 1 in the divisor.
    double sd = unknown;
    /// Interpolated between ranks, as NumPy does by default.
    double lowerQuartile = unknown;
    double median = unknown;
    double upperQuartile = unknown;
    /// The last values within 1.5 interquartile ranges of the quartiles.
    double lowerWhisker = unknown;
    double upperWhisker = unknown;
};

/// Leaves out values that are not finite.
SampleSummary summarise(std::span<const double> values);

} // namespace stainscope
