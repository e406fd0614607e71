#pragma once

#include "viz/charts/chart.h"

#include <QString>

#include <limits>
#include <vector>

namespace stainscope {

/// The range of the finite values that were added.
struct ValueRange {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(double value);
    /// Wider by `share` at each end, but never across zero.
    [[nodiscard]] ValueRange padded(double share) const;
};

/// An axis with ticks on round numbers.
struct AxisScale {
    double min = 0;
    double max = 1;
    double step = 1;

    /// Spans `data` wherever `axis` sets no end, with at most about `maxTicks` ticks.
    static AxisScale fit(const ChartAxis& axis, ValueRange data, double maxTicks);

    /// 0 at `min` and 1 at `max`.
    [[nodiscard]] double share(double value) const { return (value - min) / (max - min); }
    [[nodiscard]] std::vector<double> ticks() const;
    /// Enough to tell the ticks apart.
    [[nodiscard]] int decimals() const;
    [[nodiscard]] QString label(double tick) const;
    [[nodiscard]] double widestLabel() const;
};

/// With a true minus sign, and a dash for a missing value.
QString formatValue(double value, int decimals);

} // namespace stainscope
