#pragma once

#include "core/cohort/project.h"
#include "core/nn/settings.h"
#include "core/stats/splits.h"

#include <string>
#include <vector>

namespace stainscope {

constexpr int maxFoldCount = 20;

struct TrainingRequest {
    std::string modelName;
    /// Its seed draws the splits too.
    nn::Settings settings;
    /// Each of this column's values is the test set once. Empty for the paper's protocol, which
    /// holds out a fifth of the patients.
    std::string foldColumn;
    /// Cases that share a value of this column, such as a site, stay on one side of every split.
    std::string groupColumn;
    /// Those outside a test set are cut into so many parts, of which a network validates on one.
    int foldCount = 5;
    /// How many of the parts get a network. 0 is all of them.
    int networksPerTestSet = 0;
    /// Without a fold column: cuts the cohort into so many stratified parts, each the test set
    /// once.
    int testFolds = 0;
};

void to_json(nlohmann::json& json, const TrainingRequest& request);
void from_json(const nlohmann::json& json, TrainingRequest& request);

/// Who takes part in a run and on which side, or else why it cannot start.
struct TrainingPlan {
    /// Sorted. Of two, the second is the positive class.
    std::vector<std::string> classes;
    std::vector<int> classCounts;

    /// The labelled cases, which are the model's cohort.
    std::vector<std::string> caseIds;
    std::vector<int> labels;

    /// One for each network, test set by test set. Empty if there are problems.
    std::vector<Split> splits;
    int networksPerTestSet = 0;

    /// Sentences. A problem stops the run; a note does not.
    std::vector<std::string> problems;
    std::vector<std::string> notes;

    [[nodiscard]] int testSetCount() const;
    /// Those that some network learns from.
    [[nodiscard]] Patients learntPatients() const;
    /// Takes a case out, and leaves all others on their sides. Adds a problem if that leaves a
    /// network without a class to learn, or without anyone to validate or test on.
    void leaveOut(std::size_t patient);
    /// Throws an Error that lists the problems, if there are any.
    void requireNoProblems() const;
};

/// Instant: reads only the labels. It ignores the model's name.
TrainingPlan planSplits(const Project& project, const TrainingRequest& request);

/// The same, with a problem if the model could not be saved under its name.
TrainingPlan planTraining(const Project& project, const TrainingRequest& request);

/// The label table's columns besides the patient and the label, sorted.
std::vector<std::string> columnNames(const Project& project);

/// "a, b, c and 12 more", for messages.
std::string listBriefly(const std::vector<std::string>& names);

} // namespace stainscope
