#pragma once

#include <span>

namespace stainscope {

/// Spearman's ρ of paired values, where equal values share the mean of their ranks. NaN if either
/// side never varies. The values hold no NaN.
double rankCorrelation(std::span<const double> first, std::span<const double> second);

} // namespace stainscope
