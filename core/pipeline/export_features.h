#pragma once

#include "core/cohort/pseudonyms.h"
#include "core/pipeline/embedder.h"

#include <filesystem>

namespace stainscope {

/// Writes `folder/CASE_STAIN.h5` in TRIDENT's layout for each slide of the case.
void exportFeatures(const Project& project, const EmbeddedCase& embedded,
                    const std::filesystem::path& folder, const Anonymiser& anonymiser);

} // namespace stainscope
