#pragma once

#include "core/base/progress.h"
#include "core/nn/case_features.h"
#include "core/nn/device.h"
#include "core/nn/explanation.h"
#include "core/nn/settings.h"

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace stainscope::nn {

/// Trained networks, as a bundle stores them.
struct EnsembleWeights {
    Settings settings;
    Task task;
    /// Safetensors bytes for each fold, with its normalisation and calibration.
    std::vector<std::string> folds;
};

struct Prediction {
    /// By class: the calibrated mean of the folds.
    std::vector<float> probabilities;
    std::vector<std::vector<float>> byFold;
    /// As Explanation::attention, if it was asked for.
    std::vector<float> attention;
};

/// The folds of a trained model, ready to answer. Use it from one thread at a time.
/// Wherever `folds` is empty, all of them answer.
class Ensemble {
public:
    /// Throws an Error if the weights do not fit the settings.
    Ensemble(const EnsembleWeights& weights, const Device& device);
    ~Ensemble();

    Prediction predict(const CaseFeatures& features, std::span<const int> folds = {},
                       const Progress& progress = {});
    Prediction predictWithAttention(const CaseFeatures& features, std::span<const int> folds = {});
    Explanation explain(const CaseFeatures& features, std::span<const int> folds = {},
                        const Progress& progress = {});

private:
    struct Networks;
    std::unique_ptr<Networks> networks_;
};

/// Reads a checkpoint of BioX-CPath's authors, whose shapes tell all but these two settings.
EnsembleWeights importCheckpoint(const std::filesystem::path& path, double poolingRatio,
                                 const std::vector<std::string>& classes);

} // namespace stainscope::nn
