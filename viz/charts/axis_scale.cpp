#include "viz/charts/axis_scale.h"

#include "viz/figures/plain_text.h"

#include <algorithm>
#include <cmath>

namespace stainscope {

void ValueRange::add(double value) {
    if (!std::isfinite(value))
        return;
    low = std::min(low, value);
    high = std::max(high, value);
}

ValueRange ValueRange::padded(double share) const {
    if (low >= high)
        return *this;
    const double margin = share * (high - low);
    return {low >= 0 ? std::max(0.0, low - margin) : low - margin,
            high <= 0 ? std::min(0.0, high + margin) : high + margin};
}

AxisScale AxisScale::fit(const ChartAxis& axis, ValueRange data, double maxTicks) {
    if (data.low > data.high)
        data = {0, 1};
    AxisScale scale{axis.min.value_or(data.low), axis.max.value_or(data.high)};
    // Values come as floats, so a narrower range than this holds only rounding errors.
    if (scale.max - scale.min <= 1e-6 * std::abs(scale.max)) {
        const double margin = axis.whole || scale.min == 0 ? 1 : 0.1 * std::abs(scale.min);
        scale.max = scale.min + margin;
        if (!axis.min && scale.min != 0)
            scale.min -= margin;
    }

    const double leastStep = (scale.max - scale.min) / std::clamp(maxTicks, 2.0, 8.0);
    const double decade = std::pow(10, std::floor(std::log10(leastStep)));
    for (const double multiple : {10, 5, 2, 1})
        if (multiple * decade >= leastStep * 0.999)
            scale.step = multiple * decade;
    if (axis.whole)
        scale.step = std::max(scale.step, 1.0);
    return scale;
}

std::vector<double> AxisScale::ticks() const {
    std::vector<double> values;
    const auto last = std::llround(std::floor(max / step + 1e-6));
    for (auto i = std::llround(std::ceil(min / step - 1e-6)); i <= last; ++i)
        values.push_back(static_cast<double>(i) * step);
    return values;
}

int AxisScale::decimals() const {
    return std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-6)));
}

QString AxisScale::label(double tick) const {
    return formatValue(tick, decimals());
}

double AxisScale::widestLabel() const {
    double width = 0;
    for (const double tick : ticks())
        width = std::max(width, PlainText{label(tick)}.size().width());
    return width;
}

QString formatValue(double value, int decimals) {
    if (!std::isfinite(value))
        return "–";
    const QString digits = std::abs(value) < 1e7 ? QString::number(std::abs(value), 'f', decimals)
                                                 : QString::number(std::abs(value), 'g', 3);
    return value < 0 && digits.toDouble() != 0 ? "−" + digits : digits;
}

} // namespace stainscope
