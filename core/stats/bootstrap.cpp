#include "core/stats/bootstrap.h"

#include "core/stats/draw.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace stainscope {
namespace {

constexpr int drawCount = 2000;
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// By patient: how often each counts.
using Weights = std::vector<double>;
/// Each metric's value in every scoring that defines it.
using Samples = ByMetric<std::vector<double>>;

double meanOf(const std::vector<double>& values) {
    return values.empty() ? undefined
                          : std::accumulate(values.begin(), values.end(), 0.0) /
                                static_cast<double>(values.size());
}

double standardError(const std::vector<double>& values) {
    if (values.size() < 2)
        return undefined;
    const double mean = meanOf(values);
    const auto count = static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    return std::sqrt(squares / (count - 1) / count);
}

/// The patients of each class in each test set.
std::vector<std::vector<std::size_t>> strataOf(std::span<const Scoring> scorings) {
    std::vector<std::vector<std::size_t>> strata;
    std::set<std::size_t> placed;
    for (const auto& [patients, outcomes] : scorings) {
        std::map<int, std::vector<std::size_t>> byClass;
        for (std::size_t i = 0; i < patients.size(); ++i)
            if (placed.insert(patients[i]).second)
                byClass[outcomes[i].label].push_back(patients[i]);
        for (auto& [label, stratum] : byClass)
            strata.push_back(std::move(stratum));
    }
    return strata;
}

ByMetric<double> measureWeighted(Scoring& scoring, const Weights& weights) {
    for (std::size_t i = 0; i < scoring.patients.size(); ++i)
        scoring.outcomes[i].weight = weights[scoring.patients[i]];
    return measure(scoring.outcomes);
}

/// Of `scorings`, less `baselines` if there are any.
Samples sampleMetrics(std::span<Scoring> scorings, std::span<Scoring> baselines,
                      const Weights& weights) {
    Samples samples;
    for (std::size_t i = 0; i < scorings.size(); ++i) {
        const auto values = measureWeighted(scorings[i], weights);
        const auto baseline =
            baselines.empty() ? ByMetric<double>() : measureWeighted(baselines[i], weights);
        for (const MetricName& name : metricNames)
            if (const double value = values[name.metric] - baseline[name.metric];
                !std::isnan(value))
                samples[name.metric].push_back(value);
    }
    return samples;
}

ByMetric<Estimate> estimate(std::vector<Scoring> scorings, std::vector<Scoring> baselines) {
    const auto strata = strataOf(scorings);
    std::size_t lastPatient = 0;
    for (const auto& stratum : strata)
        lastPatient = std::max(lastPatient, std::ranges::max(stratum));

    Weights weights(lastPatient + 1, 1);
    const Samples observed = sampleMetrics(scorings, baselines, weights);

    Samples means;
    std::mt19937_64 engine;
    for (int draw = 0; draw < drawCount; ++draw) {
        std::ranges::fill(weights, 0);
        for (const auto& stratum : strata)
            for (std::size_t i = 0; i < stratum.size(); ++i)
                ++weights[stratum[drawBelow(stratum.size(), engine)]];
        const Samples drawn = sampleMetrics(scorings, baselines, weights);
        for (const MetricName& name : metricNames)
            means[name.metric].push_back(meanOf(drawn[name.metric]));
    }

    ByMetric<Estimate> estimates;
    for (const MetricName& name : metricNames) {
        const std::vector<double>& values = observed[name.metric];
        std::vector<double>& drawn = means[name.metric];
        // Every draw keeps each class of each test set, so all of them define a metric or none.
        if (!values.empty())
            std::ranges::sort(drawn);
        constexpr std::size_t tail = drawCount / 40;
        estimates[name.metric] = {meanOf(values), standardError(values), drawn[tail],
                                  drawn[drawCount - 1 - tail]};
    }
    return estimates;
}

} // namespace

ByMetric<Estimate> estimateMetrics(std::span<const Scoring> scorings) {
    return estimate({scorings.begin(), scorings.end()}, {});
}

ByMetric<Estimate> estimateDifference(std::span<const Scoring> a, std::span<const Scoring> b) {
    return estimate({a.begin(), a.end()}, {b.begin(), b.end()});
}

} // namespace stainscope
