#pragma once

#include "core/pipeline/training.h"
#include "tests/support/phantom_project.h"

namespace stainscope::test {

/// A phantomProject() of ten cases with the barely trained model `m`, which holds out two of them.
inline Project trainedProject(const std::filesystem::path& root) {
    Project project = phantomProject(root, 10);
    TrainingRequest request{
        .modelName = "m", .settings = nn::presetSettings("bioxcpath", "default"), .foldCount = 2};
    request.settings.width = 8;
    request.settings.maxEpochs = 2;
    trainModel(project, request, {});
    return project;
}

} // namespace stainscope::test
