#include "core/pipeline/import_model.h"

#include "core/nn/ensemble.h"
#include "core/pipeline/embedder.h"

namespace stainscope {

ModelCard importAuthorsCheckpoint(const Project& project, const std::string& name,
                                  const std::filesystem::path& checkpoint, double poolingRatio,
                                  const std::vector<std::string>& classes) {
    nn::EnsembleWeights weights = nn::importCheckpoint(checkpoint, poolingRatio, classes);
    const ModelBundle bundle{.card = {.settings = weights.settings,
                                      .task = weights.task,
                                      .foldCount = static_cast<int>(weights.folds.size()),
                                      .encoder = featureIdentity(project),
                                      .patchMpp = project.settings.patchMpp,
                                      .imported = true},
                             .folds = std::move(weights.folds)};
    saveModel(project, name, bundle);
    return bundle.card;
}

} // namespace stainscope
