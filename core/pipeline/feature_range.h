#pragma once

#include "core/nn/case_features.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>

namespace stainscope {

/// Summarises the features of a training cohort, for ModelCard::featureRange. It holds no case.
nlohmann::json learnFeatureRange(std::size_t caseCount,
                                 const std::function<nn::CaseFeatures(std::size_t)>& load);

bool isFarFromTraining(const nlohmann::json& featureRange, const nn::CaseFeatures& features);

} // namespace stainscope
