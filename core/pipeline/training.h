#pragma once

#include "core/base/progress.h"
#include "core/cohort/model_store.h"
#include "core/nn/training/trainer.h"
#include "core/pipeline/embedder.h"

#include <functional>
#include <string>

namespace stainscope {

struct TrainingRequest {
    std::string modelName;
    nn::Settings settings;
    /// Each of this column's values is the test set once. Empty for the paper's protocol.
    std::string foldColumn;
    /// Cases that share a value of this column, such as a site, stay on one side of every split.
    std::string groupColumn;
    int foldCount = 5;
};

/// Embeds what is missing, trains, evaluates and saves the model. Resumes after a crash.
ModelCard trainModel(const Project& project, const TrainingRequest& request, const Runtime& runtime,
                     const Progress& progress = {},
                     const std::function<void(const nn::EpochReport&)>& onEpoch = {});

} // namespace stainscope
