#pragma once

#include "core/base/progress.h"
#include "core/cohort/model_store.h"
#include "core/pipeline/embedder.h"
#include "core/pipeline/training_plan.h"
#include "core/pipeline/training_run.h"

#include <optional>

namespace stainscope {

/// Hears a sentence that names a case which is left out for having no tissue or no nuclei.
using SkipListener = std::function<void(const std::string&)>;

/// Embeds what is missing, trains, evaluates and saves the model. Resumes after a crash.
/// Throws an Error at once for the problems that planTraining() and surveyCohort() find.
ModelCard trainModel(const Project& project, const TrainingRequest& request, const Runtime& runtime,
                     const Progress& progress = {}, const EpochListener& onEpoch = {},
                     const SkipListener& onSkip = {});

/// Trains the network of TrainingPlan::splits[index] alone. Programs may do so at once for
/// different networks, and trainModel() then takes up what they have finished.
void trainOneNetwork(const Project& project, const TrainingRequest& request, int index,
                     const Runtime& runtime, const Progress& progress = {});

/// The request last started in this project, if it has not led to a model.
std::optional<TrainingRequest> unfinishedTraining(const Project& project);

} // namespace stainscope
