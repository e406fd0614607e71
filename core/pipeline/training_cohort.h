#pragma once

#include "core/base/progress.h"
#include "core/cohort/model_store.h"
#include "core/nn/training/trainer.h"
#include "core/pipeline/embedder.h"
#include "core/pipeline/training_plan.h"

#include <string>
#include <vector>

namespace stainscope {

/// What opening the slides of some cases shows, without computing anything.
struct CohortSurvey {
    /// By case, without the blanks that many cases share.
    std::vector<std::vector<std::string>> fingerprints;
    bool synthetic = false;
    std::size_t unpreparedCases = 0;
    /// Slides that cannot be analysed, and slides that two patients share.
    std::vector<std::string> problems;
    std::vector<std::string> notes;
};

CohortSurvey surveyCohort(const Project& project, const std::vector<std::string>& caseIds,
                          const Progress& progress = {});

/// A plan's cases, with their features in the cache.
struct TrainingCohort {
    TrainingPlan plan;
    CohortSurvey survey;
    nn::Dataset dataset;
    /// By case.
    std::vector<CasePatches> patches;
    /// Sentences that name the cases which were taken out of the plan for being empty.
    std::vector<std::string> skipped;
    /// Changes with any feature, position, stain, label or split.
    std::string key;
    /// What is left of the caller's progress.
    Progress remaining;
};

/// Embeds what is missing, or cuts the nuclei if `settings` are of a model of them. A case without
/// tissue or nuclei is left out. Throws an Error for a problem of the plan or the survey before it
/// starts, and one that names the case if a case cannot be embedded.
TrainingCohort gatherCohort(const Project& project, TrainingPlan plan, const Runtime& runtime,
                            const Progress& progress = {}, const nn::Settings& settings = {});

/// Equal for settings that gather the same cohort.
std::string cohortKind(const nn::Settings& settings);

/// By member of the model's cohort: its case in this project, or empty if it has none here.
std::vector<std::string> findMembers(const Project& project, const ModelCard& card,
                                     const Progress& progress = {});

} // namespace stainscope
