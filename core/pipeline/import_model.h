#pragma once

#include "core/cohort/model_store.h"

#include <filesystem>
#include <string>
#include <vector>

namespace stainscope {

/// Makes a model of a checkpoint of BioX-CPath's authors. That states no encoder or scale, so the
/// model is bound to the project's.
ModelCard importAuthorsCheckpoint(const Project& project, const std::string& name,
                                  const std::filesystem::path& checkpoint, double poolingRatio,
                                  const std::vector<std::string>& classes);

} // namespace stainscope
