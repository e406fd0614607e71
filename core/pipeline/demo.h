#pragma once

#include "core/base/progress.h"
#include "core/cohort/project.h"
#include "core/pipeline/embedder.h"

#include <filesystem>

namespace stainscope {

constexpr auto demoModelName = "demo";

/// Where the window keeps its demo.
std::filesystem::path defaultDemoFolder();

bool isDemoReady(const std::filesystem::path& folder);

/// Generates the phantom cohort, trains the model and analyses the first, large cases. Resumes.
Project makeDemo(const std::filesystem::path& folder, const Runtime& runtime,
                 const Progress& progress = {});

} // namespace stainscope
