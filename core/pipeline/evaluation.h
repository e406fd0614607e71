#pragma once

#include "core/cohort/model_store.h"
#include "core/io/table.h"
#include "core/stats/bootstrap.h"

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace stainscope {

/// A test patient, and the answers of the networks that never saw them.
struct HeldOutCase {
    /// An index into ModelCard::cohort.
    std::size_t member = 0;
    int testSet = 0;
    /// With the probabilities of those networks' ensemble.
    Outcome outcome;
    std::vector<std::vector<float>> byNetwork;
};

/// How a model did on its test patients.
struct Evaluation {
    /// Test set by test set.
    std::vector<HeldOutCase> cases;
    /// Over scorings(): the figures that papers report.
    ByMetric<Estimate> test;
    /// Of the ensemble's answers for all the cases together.
    ByMetric<Estimate> ensemble;

    /// Each network on the one test set, or with several test sets, the ensemble on each.
    [[nodiscard]] std::vector<Scoring> scorings() const;
    /// The ensemble's, by case.
    [[nodiscard]] std::vector<Outcome> outcomes() const;

    [[nodiscard]] int testSetCount() const { return cases.back().testSet + 1; }
    [[nodiscard]] int networksPerTestSet() const;
    /// A sentence that says what `test` is the mean of.
    [[nodiscard]] std::string describeMean() const;
};

Evaluation evaluate(std::vector<HeldOutCase> cases);

void to_json(nlohmann::json& json, const Evaluation& evaluation);
/// `{accuracy: {mean, se, low, high}, …}`, with null for NaN.
void to_json(nlohmann::json& json, const ByMetric<Estimate>& estimates);

/// Throws an Error unless it fits a cohort of that size: it comes in bundles from strangers.
Evaluation readEvaluation(const nlohmann::json& json, std::size_t classCount,
                          std::size_t memberCount);
Evaluation readEvaluation(const ModelCard& card);

/// "0.821 ± 0.019" and "0.78 to 0.86". What is undefined is left out, or is a dash.
std::string formatMean(const Estimate& estimate);
std::string formatInterval(const Estimate& estimate);

/// One row a metric, for reading, and sentences that say what its columns are.
ResultTable metricsTable(const Evaluation& evaluation);
std::string describeColumns(const Evaluation& evaluation);

} // namespace stainscope
