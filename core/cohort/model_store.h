#pragma once

#include "core/cohort/project.h"
#include "core/nn/ensemble.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace stainscope {

/// A case of the model's own cohort. It is known by its slides' fingerprints, never by its ID.
struct CohortMember {
    std::vector<std::string> fingerprints;
    /// The folds that neither learnt from it nor were chosen on it.
    std::vector<int> heldOutFolds;
    /// The folds that were chosen on it, and did not learn from it.
    std::vector<int> validationFolds;
};

struct ModelCard {
    nn::Settings settings;
    nn::Task task;
    int foldCount = 0;
    /// See featureIdentity(). Empty for a model of nuclei.
    std::string encoder;
    double patchMpp = 0;
    bool synthetic = false;
    /// From a checkpoint that states no encoder or scale, so those above are the project's.
    bool imported = false;
    std::vector<CohortMember> cohort;
    /// What the training features looked like: see FeatureRange.
    nlohmann::json featureRange;
    /// Test metrics and curves: see Evaluation. Null for an imported model.
    nlohmann::json evaluation;
};

struct ModelBundle {
    ModelCard card;
    /// Safetensors bytes for each fold.
    std::vector<std::string> folds;
};

/// Sorted.
std::vector<std::string> modelNames(const Project& project);
/// Throws an Error for a name that cannot be a file's.
std::filesystem::path modelPath(const Project& project, const std::string& name);

/// Changes whenever the bundle's contents do. Quick, however large that is.
std::string modelStamp(const Project& project, const std::string& name);

ModelCard loadModelCard(const Project& project, const std::string& name);
ModelBundle loadModel(const Project& project, const std::string& name);

/// Throws an Error rather than replace a model.
void saveModel(const Project& project, const std::string& name, const ModelBundle& bundle);

/// Checks a bundle from elsewhere, and copies it into the project.
void addModelBundle(const Project& project, const std::string& name,
                    const std::filesystem::path& bundle);

} // namespace stainscope
