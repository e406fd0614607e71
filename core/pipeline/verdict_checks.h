#pragma once

#include "core/cohort/model_store.h"
#include "core/pipeline/embedder.h"

#include <optional>
#include <string>
#include <vector>

// When a model must decline to answer, and what to warn of when it does answer.
namespace stainscope {

/// Throws an Error if the model was made for another encoder or scale.
void requireModelFits(const Project& project, const std::string& modelName, const ModelCard& card);

/// Throws an Error if a model of the phantom is asked about a real slide.
void requireModelFits(const CaseSlides& slides, const std::string& modelName,
                      const ModelCard& card);

/// The folds that saw none of the case's slides.
std::vector<int> heldOutFolds(const ModelCard& card, const CaseSlides& slides);

std::vector<std::string> verdictWarnings(const ModelCard& card, const EmbeddedCase& embedded);

} // namespace stainscope
