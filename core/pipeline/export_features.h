#pragma once

#include "core/pipeline/embedder.h"

#include <filesystem>

namespace stainscope {

/// Writes `folder/PATIENT_STAIN.h5` in TRIDENT's layout for each slide of the case.
void exportFeatures(const Project& project, const EmbeddedCase& embedded,
                    const std::filesystem::path& folder);

} // namespace stainscope
