#include "core/pipeline/evaluation.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

ByMetric<Estimate> readEstimates(const nlohmann::json& json) {
    ByMetric<Estimate> estimates;
    for (const MetricName& name : metricNames) {
        const auto read = [&](const char* key) {
            const nlohmann::json& value = json.at(name.key).at(key);
            return value.is_null() ? std::numeric_limits<double>::quiet_NaN() : value.get<double>();
        };
        estimates[name.metric] = {read("mean"), read("se"), read("low"), read("high")};
    }
    return estimates;
}

HeldOutCase readCase(const nlohmann::json& json) {
    HeldOutCase held;
    json.at("member").get_to(held.member);
    json.at("test_set").get_to(held.testSet);
    json.at("label").get_to(held.outcome.label);
    json.at("probabilities").get_to(held.outcome.probabilities);
    json.at("by_network").get_to(held.byNetwork);
    return held;
}

bool isConsistent(const std::vector<HeldOutCase>& cases, std::size_t classCount,
                  std::size_t memberCount) {
    const auto fitsClasses = [&](const std::vector<float>& probabilities) {
        return probabilities.size() == classCount &&
               std::ranges::all_of(probabilities, [](float p) { return p >= 0 && p <= 1.001F; });
    };
    int testSet = -1;
    for (const HeldOutCase& held : cases) {
        if (held.testSet < 0 || (held.testSet != testSet && held.testSet != testSet + 1) ||
            held.member >= memberCount || held.outcome.label < 0 ||
            std::cmp_greater_equal(held.outcome.label, classCount) ||
            !fitsClasses(held.outcome.probabilities) || held.byNetwork.empty() ||
            held.byNetwork.size() != cases.front().byNetwork.size() ||
            !std::ranges::all_of(held.byNetwork, fitsClasses))
            return false;
        testSet = held.testSet;
    }
    return !cases.empty();
}

} // namespace

std::vector<Scoring> Evaluation::scorings() const {
    std::vector<Scoring> all(testSetCount() > 1 ? testSetCount() : networksPerTestSet());
    for (const HeldOutCase& held : cases) {
        const auto add = [&](Scoring& scoring, const std::vector<float>& probabilities) {
            scoring.patients.push_back(held.member);
            scoring.outcomes.push_back({held.outcome.label, probabilities});
        };
        if (testSetCount() > 1)
            add(all[held.testSet], held.outcome.probabilities);
        else
            for (std::size_t network = 0; network < all.size(); ++network)
                add(all[network], held.byNetwork[network]);
    }
    return all;
}

std::vector<Outcome> Evaluation::outcomes() const {
    return cases | std::views::transform(&HeldOutCase::outcome) | std::ranges::to<std::vector>();
}

int Evaluation::networksPerTestSet() const {
    return static_cast<int>(cases.front().byNetwork.size());
}

std::string Evaluation::describeMean() const {
    if (testSetCount() == 1 && networksPerTestSet() == 1)
        return std::format("One network on {} test patients.", cases.size());
    if (testSetCount() == 1)
        return std::format("Mean ± SE over {} single networks, each on the same {} test patients.",
                           networksPerTestSet(), cases.size());
    return std::format("Mean ± SE over {} test folds ({} patients), each scored by its own "
                       "{}.",
                       testSetCount(), cases.size(),
                       networksPerTestSet() == 1
                           ? "network"
                           : std::format("ensemble of {} networks", networksPerTestSet()));
}

Evaluation evaluate(std::vector<HeldOutCase> cases) {
    Evaluation evaluation{.cases = std::move(cases)};
    evaluation.test = estimateMetrics(evaluation.scorings());
    const Scoring pooled{evaluation.cases | std::views::transform(&HeldOutCase::member) |
                             std::ranges::to<std::vector>(),
                         evaluation.outcomes()};
    evaluation.ensemble = estimateMetrics({&pooled, 1});
    return evaluation;
}

void to_json(nlohmann::json& json, const ByMetric<Estimate>& estimates) {
    const auto number = [](double value) {
        return std::isnan(value) ? nlohmann::json() : nlohmann::json(value);
    };
    for (const MetricName& name : metricNames) {
        const auto& [mean, se, low, high] = estimates[name.metric];
        json[name.key] = {{"mean", number(mean)},
                          {"se", number(se)},
                          {"low", number(low)},
                          {"high", number(high)}};
    }
}

void to_json(nlohmann::json& json, const Evaluation& evaluation) {
    json = {{"test", evaluation.test}, {"ensemble", evaluation.ensemble}};
    for (const HeldOutCase& held : evaluation.cases)
        json["cases"].push_back({{"member", held.member},
                                 {"test_set", held.testSet},
                                 {"label", held.outcome.label},
                                 {"probabilities", held.outcome.probabilities},
                                 {"by_network", held.byNetwork}});
}

Evaluation readEvaluation(const nlohmann::json& json, std::size_t classCount,
                          std::size_t memberCount) {
    Evaluation evaluation;
    try {
        evaluation.test = readEstimates(json.at("test"));
        evaluation.ensemble = readEstimates(json.at("ensemble"));
        for (const nlohmann::json& held : json.at("cases"))
            evaluation.cases.push_back(readCase(held));
    } catch (const nlohmann::json::exception& error) {
        throw Error("The model's test results are damaged: {}.", error.what());
    }
    if (!isConsistent(evaluation.cases, classCount, memberCount))
        throw Error("The model's test results do not fit its classes and cohort.");
    return evaluation;
}

Evaluation readEvaluation(const ModelCard& card) {
    if (card.evaluation.is_null())
        throw Error("This model was imported, so it has no test results.");
    return readEvaluation(card.evaluation, card.task.classes.size(), card.cohort.size());
}

std::string formatMean(const Estimate& estimate) {
    if (std::isnan(estimate.mean))
        return "–";
    return std::isnan(estimate.se) ? std::format("{:.3f}", estimate.mean)
                                   : std::format("{:.3f} ± {:.3f}", estimate.mean, estimate.se);
}

std::string formatInterval(const Estimate& estimate) {
    return std::isnan(estimate.low) ? "–"
                                    : std::format("{:.3f} to {:.3f}", estimate.low, estimate.high);
}

ResultTable metricsTable(const Evaluation& evaluation) {
    ResultTable table{
        .header = {"Metric", "Mean ± SE", "95% interval", "Ensemble", "95% interval"}};
    for (const auto& [metric, key, title] : metricNames)
        table.rows.push_back({std::string(title), formatMean(evaluation.test[metric]),
                              formatInterval(evaluation.test[metric]),
                              formatMean(evaluation.ensemble[metric]),
                              formatInterval(evaluation.ensemble[metric])});
    return table;
}

std::string describeColumns(const Evaluation& evaluation) {
    return evaluation.describeMean() +
           " Ensemble: the saved model's held-out verdicts on all test patients together. "
           "Intervals are from a bootstrap of the patients.";
}

} // namespace stainscope
