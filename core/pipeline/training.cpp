#include "core/pipeline/training.h"

#include "core/io/files.h"
#include "core/pipeline/feature_range.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace stainscope {

namespace {

std::filesystem::path unfinishedPath(const Project& project) {
    return trainingFolder(project) / "unfinished.json";
}

std::vector<CohortMember> membersOf(const TrainingCohort& cohort) {
    std::vector<CohortMember> members;
    for (const auto& fingerprints : cohort.survey.fingerprints)
        members.push_back({.fingerprints = fingerprints});
    for (int fold = 0; const Split& split : cohort.plan.splits) {
        for (const std::size_t patient : split.test)
            members[patient].heldOutFolds.push_back(fold);
        for (const std::size_t patient : split.validation)
            members[patient].validationFolds.push_back(fold);
        ++fold;
    }
    return members;
}

nlohmann::json rangeOfLearntFeatures(const TrainingCohort& cohort, const Progress& progress) {
    const Patients learnt = cohort.plan.learntPatients();
    return learnFeatureRange(learnt.size(), [&](std::size_t index) {
        progress.throwIfCancelled();
        return cohort.dataset.load(learnt[index]);
    });
}

} // namespace

ModelCard trainModel(const Project& project, const TrainingRequest& request, const Runtime& runtime,
                     const Progress& progress, const EpochListener& onEpoch,
                     const SkipListener& onSkip) {
    TrainingPlan plan = planTraining(project, request);
    plan.requireNoProblems();
    writeJson(unfinishedPath(project), request);
    const TrainingCohort cohort =
        gatherCohort(project, std::move(plan), runtime, progress, request.settings);
    if (onSkip)
        std::ranges::for_each(cohort.skipped, onSkip);

    constexpr double tested = 0.99;
    const TrainingRun run(project, cohort, request.settings);
    auto [weights, evaluation] =
        run.trainAndTest(runtime.device, cohort.remaining.slice(0, tested), onEpoch);

    cohort.remaining.report(tested, "Saving the model");
    const bool ofNuclei = nn::usesNuclei(request.settings.architecture);
    ModelBundle bundle{
        {.settings = weights.settings,
         .task = weights.task,
         .foldCount = static_cast<int>(weights.folds.size()),
         .encoder = ofNuclei ? "" : featureIdentity(project),
         .patchMpp = ofNuclei ? request.settings.nuclei.mpp : project.settings.patchMpp,
         .synthetic = cohort.survey.synthetic,
         .cohort = membersOf(cohort),
         .featureRange = rangeOfLearntFeatures(cohort, progress),
         .evaluation = evaluation},
        std::move(weights.folds)};
    saveModel(project, request.modelName, bundle);
    run.finish(evaluation);
    if (!unfinishedTraining(project)) {
        std::error_code ignored;
        std::filesystem::remove(unfinishedPath(project), ignored);
    }
    return std::move(bundle.card);
}

void trainOneNetwork(const Project& project, const TrainingRequest& request, int index,
                     const Runtime& runtime, const Progress& progress) {
    const TrainingCohort cohort =
        gatherCohort(project, planTraining(project, request), runtime, progress, request.settings);
    trainNetworkAlone(project, cohort, request.settings, index, runtime.device, cohort.remaining);
}

std::optional<TrainingRequest> unfinishedTraining(const Project& project) {
    try {
        auto request = readJson(unfinishedPath(project)).get<TrainingRequest>();
        if (!std::filesystem::exists(modelPath(project, request.modelName)))
            return request;
        return std::nullopt;
    } catch (const std::exception&) {
        // Missing or damaged, as anything in the cache may be.
        return std::nullopt;
    }
}

} // namespace stainscope
