#pragma once

#include "core/io/table.h"
#include "core/pipeline/setting_choices.h"
#include "core/pipeline/training_run.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

struct Contender {
    enum class Kind {
        /// An architecture: a row of the paper's Table 1.
        Model,
        /// BioX-CPath with other parts or edges: a row of its Tables 2 and 3.
        Ablation,
        /// K-MIL or one of its comparators.
        Nuclei,
    };

    std::string name;
    std::string title;
    Kind kind = Kind::Model;
    nn::Settings settings;
};

/// For JSON and CSV.
std::string kindName(Contender::Kind kind);

/// All that have `preset`: BioX-CPath first, then the other architectures on patches, the
/// ablations, and those on nuclei. Throws an Error if `preset` is itself an ablation.
std::vector<Contender> allContenders(const std::string& preset, const SettingChoices& choices);

/// In the order of `names`, where `models`, `ablations` and `nuclei` stand for all of a kind;
/// BioX-CPath is in the first two. Throws an Error that lists the known names.
std::vector<Contender> pickContenders(const std::vector<Contender>& all,
                                      const std::vector<std::string>& names);

struct ComparisonRow {
    Contender contender;
    /// Empty if `problem` says why training failed. Its members index TrainingPlan::caseIds.
    std::optional<Evaluation> evaluation;
    std::string problem;
    /// This row's Evaluation::test minus the first row's, paired by patient. Empty for that row.
    std::optional<ByMetric<Estimate>> difference;
    /// For heldOutMap().
    std::string runKey;
    /// Sentences that name the cases which were left out for having no tissue or no nuclei.
    std::vector<std::string> notes;
};

/// Trains and tests each contender on the splits of `plan`, and saves no model. A finished run is
/// never repeated, and a broken one resumes. One that fails does not stop the others.
std::vector<ComparisonRow>
compareModels(const Project& project, const TrainingPlan& plan,
              const std::vector<Contender>& contenders, const Runtime& runtime,
              const Progress& progress = {},
              const std::function<void(const ComparisonRow&)>& onRow = {});

/// As in the paper, with the paired difference in AUC: for reading.
ResultTable comparisonSummary(const std::vector<ComparisonRow>& rows);
/// One row for each contender and metric: for analysis.
ResultTable comparisonDetails(const std::vector<ComparisonRow>& rows);
/// Sentences that say what the summary's figures are, and why any are missing.
std::string describeComparison(const std::vector<ComparisonRow>& rows);

} // namespace stainscope
