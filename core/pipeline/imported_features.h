#pragma once

#include "core/pipeline/patch_features.h"

#include <filesystem>
#include <optional>
#include <string>

// Projects whose features another tool has made.
namespace stainscope {

/// Sets a new project's encoder and scale from its feature files, where they state them.
void adoptImportedFeatures(Project& project);

/// The other tool's name for the encoder. Empty if the project makes its own features.
std::optional<std::string> importedEncoder(const Project& project);

/// What stands in for a slide's fingerprint and µm/px where there are only features.
std::string importedFingerprint(const std::filesystem::path& features);
double importedMpp(const Project& project, const std::filesystem::path& features);

/// Throws an Error if the file's encoder or patch size is not the project's.
PatchFeatures importPatches(const Project& project, const CaseSlide& slide);

} // namespace stainscope
