#pragma once

#include "core/stats/metrics.h"

#include <cstddef>
#include <span>
#include <vector>

namespace stainscope {

/// One classifier's answers on one test set. Several may be on the same patients.
struct Scoring {
    /// By outcome: a number that stands for its patient in every scoring.
    std::vector<std::size_t> patients;
    std::vector<Outcome> outcomes;
};

/// Scorings in which the metric is undefined are passed over, and if all are, it is NaN.
struct Estimate {
    /// Over the scorings.
    double mean = 0;
    /// The standard error of that mean. NaN for a single scoring.
    double se = 0;
    /// The mean's 95% percentile interval when patients are drawn again, with replacement, within
    /// their class and test set.
    double low = 0;
    double high = 0;
};

/// The draws are the same at every call.
ByMetric<Estimate> estimateMetrics(std::span<const Scoring> scorings);

/// `a` minus `b`, which have scored the same test sets in the same order. Both see the same draws.
ByMetric<Estimate> estimateDifference(std::span<const Scoring> a, std::span<const Scoring> b);

} // namespace stainscope
