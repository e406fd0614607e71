#pragma once

#include "core/nn/ensemble.h"
#include "core/pipeline/evaluation.h"
#include "core/pipeline/training_cohort.h"

#include <QLockFile>

#include <filesystem>
#include <functional>
#include <optional>

namespace stainscope {

/// Networks train side by side, so calls come from other threads, though one at a time.
/// EpochReport::fold is an index into TrainingPlan::splits.
using EpochListener = std::function<void(const nn::EpochReport&)>;

/// Where runs keep their checkpoints and results. It is part of the cache.
std::filesystem::path trainingFolder(const Project& project);

/// Equal for runs that give the same networks. See heldOutMap().
std::string runKey(const TrainingCohort& cohort, const nn::Settings& settings);

/// What an equal run found, if one has finished.
std::optional<Evaluation> storedEvaluation(const Project& project, const TrainingCohort& cohort,
                                           const nn::Settings& settings);

/// Takes the network of TrainingPlan::splits[index] as far as a TrainingRun would, and leaves it
/// for one. Throws an Error if that network is being trained elsewhere.
void trainNetworkAlone(const Project& project, const TrainingCohort& cohort,
                       const nn::Settings& settings, int index, const nn::Device& device,
                       const Progress& progress);

/// The networks of one model. It has its work folder to itself, and leaves it for a later run to
/// go on from unless finish() is called.
class TrainingRun {
public:
    struct Result {
        nn::EnsembleWeights weights;
        Evaluation evaluation;
    };

    /// Throws an Error if the same run is under way elsewhere.
    TrainingRun(const Project& project, const TrainingCohort& cohort, nn::Settings settings);

    Result trainAndTest(const nn::Device& device, const Progress& progress,
                        const EpochListener& onEpoch) const;

    /// Stores the evaluation and removes the checkpoints.
    void finish(const Evaluation& evaluation) const;

private:
    Project project_;
    const TrainingCohort& cohort_;
    nn::Settings settings_;
    std::filesystem::path folder_;
    QLockFile lock_;
};

} // namespace stainscope
