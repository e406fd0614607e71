#pragma once

#include "core/nn/case_features.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <set>
#include <string>
#include <vector>

namespace stainscope {

/// Summarises the features of a training cohort, for ModelCard::featureRange. It holds no case.
/// The functions below also take null, for a model whose cohort is unknown.
nlohmann::json learnFeatureRange(std::size_t caseCount,
                                 const std::function<nn::CaseFeatures(std::size_t)>& load);

std::set<std::string> stainsSeenInTraining(const nlohmann::json& featureRange);
/// Those that most training cases had.
std::set<std::string> usualStains(const nlohmann::json& featureRange);
bool hasLittleTissue(const nlohmann::json& featureRange, std::size_t patchCount);
std::vector<std::string> stainsFarFromTraining(const nlohmann::json& featureRange,
                                               const nn::CaseFeatures& features);

} // namespace stainscope
