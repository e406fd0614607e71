#pragma once

#include "core/pipeline/analysis.h"
#include "core/pipeline/measures.h"
#include "core/stats/rank_tests.h"
#include "core/stats/summary.h"

#include <string>
#include <vector>

namespace stainscope {

struct CaseSummary {
    std::string id;
    /// Empty if unlabelled.
    std::string label;
    Verdict verdict;
    CaseMeasures measures;

    static CaseSummary of(const Analysis& analysis, std::string label);
};

/// What a model attended to in each case of a project.
struct CohortSummary {
    struct Failure {
        std::string id;
        std::string cause;
    };

    /// The model's classes, then the cases' other labels, and last "" if a case has none.
    std::vector<std::string> labels;
    /// Of all the cases, in the order in which they first appear.
    std::vector<std::string> stains;
    std::size_t layerCount = 0;
    std::vector<CaseSummary> cases;

    Folds folds = Folds::HeldOut;
    /// The cases that Folds::HeldOut leaves out, because every fold saw them.
    std::vector<std::string> notHeldOut;
    std::vector<Failure> failures;
    bool synthetic = false;

    /// Also adds its label and stains.
    void add(CaseSummary summary);
    [[nodiscard]] bool has(Measure measure) const;
};

/// Analyses one case at a time, or takes it from the cache. A case that fails stops no other.
CohortSummary summariseCohort(const Project& project, const std::string& modelName,
                              const Runtime& runtime, Folds folds = Folds::HeldOut,
                              const Progress& progress = {});

/// One subject's values, compared between the labels. Unlabelled cases are in no test.
struct LabelComparison {
    struct Value {
        /// An index into CohortSummary::cases.
        std::size_t source = 0;
        double value = 0;
    };

    Subject subject;
    /// Both follow CohortSummary::labels.
    std::vector<std::vector<Value>> values;
    std::vector<SampleSummary> summaries;
    /// Mann-Whitney for two labels with values, Kruskal-Wallis for more, and empty for fewer.
    std::string testName;
    RankTest test;
    /// By Benjamini-Hochberg, over the subjects of one call.
    double adjustedP = SampleSummary::unknown;

    /// How much a label's mean exceeds the `baseline` label's.
    [[nodiscard]] double percentAbove(std::size_t label, std::size_t baseline) const;
};

/// In the order of subjectsOf().
std::vector<LabelComparison> compareLabels(const CohortSummary& cohort, Measure measure,
                                           LayerChoice layer);

/// The indices of the labels that cases have, without "". The first is the baseline.
std::vector<std::size_t> comparedLabels(const CohortSummary& cohort);

} // namespace stainscope
