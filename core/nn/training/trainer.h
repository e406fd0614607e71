#pragma once

#include "core/base/progress.h"
#include "core/nn/case_features.h"
#include "core/nn/device.h"
#include "core/nn/settings.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace stainscope::nn {

/// A labelled cohort whose cases are loaded when needed, so that memory does not grow with it.
struct Dataset {
    Task task;
    /// By case: an index into Task::classes.
    std::vector<int> labels;
    std::function<CaseFeatures(std::size_t index)> load;
};

/// The cases that one network learns from and is chosen on. It never sees any other.
struct FoldCases {
    std::vector<std::size_t> training;
    std::vector<std::size_t> validation;
};

struct EpochReport {
    int fold = 0;
    int epoch = 0;
    double trainingLoss = 0;
    double validationLoss = 0;
    double validationAccuracy = 0;
    double validationAuc = 0;
};

struct TrainedFold {
    /// An element of EnsembleWeights::folds.
    std::string weights;
    std::vector<EpochReport> epochs;
};

/// Trains the folds of one model, which share each case's graph.
class Trainer {
public:
    /// `workFolder` belongs to this run. It keeps graphs and checkpoints, so that a run that was
    /// killed goes on to the same weights as an unbroken one. `sharedFolder`, if any, belongs to
    /// the dataset, and keeps what runs with other settings can use too.
    Trainer(Dataset dataset, const Settings& settings, const Device& device,
            std::filesystem::path workFolder, std::filesystem::path sharedFolder = {});
    ~Trainer();

    /// The settings, with those left to the cohort filled in.
    [[nodiscard]] const Settings& settings() const;

    /// Different folds may train on several threads at once. On resuming, `onEpoch` hears of the
    /// earlier epochs first. Throws an Error if the loss turns NaN.
    TrainedFold train(int fold, const FoldCases& cases, const Progress& progress = {},
                      const std::function<void(const EpochReport&)>& onEpoch = {});

private:
    struct Run;
    std::unique_ptr<Run> run_;
};

} // namespace stainscope::nn
