#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace stainscope {

/// Cohen's kappa. It and its interval are NaN if both raters always gave one and the same answer.
struct Kappa {
    static constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

    std::size_t count = 0;
    std::size_t agreed = 0;
    double value = undefined;
    /// Wilson's 95% interval of the share agreed on, corrected for chance as kappa is. Unlike the
    /// large-sample interval and the bootstrap's, it has width when a few cases all agree.
    double low = undefined;
    double high = undefined;
};

/// `counts` is square: by one rater's category, then by the other's.
Kappa cohensKappa(const std::vector<std::vector<std::size_t>>& counts);

} // namespace stainscope
