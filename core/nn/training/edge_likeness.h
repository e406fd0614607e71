#pragma once

#include "core/nn/models/fold_model.h"
#include "core/nn/training/case_store.h"

#include <filesystem>
#include <map>
#include <span>

namespace stainscope::nn {

/// Trains the model's Siamese net on `cases`, without their labels. It does not depend on the
/// number of neighbours or on the rest of the network, so runs share it through `folder`.
void trainSiamese(const FoldModel& model, const Settings& settings, CaseStore& store,
                  std::span<const std::size_t> cases, const std::filesystem::path& folder,
                  const Progress& progress);

/// What a trained Siamese net makes of each case's edges, computed once for all the epochs.
class EdgeLikeness {
public:
    /// Does nothing for a model without one.
    explicit EdgeLikeness(const FoldModel& model) : siamese_(model.siamese) {}

    void addTo(CaseGraph& graph, std::size_t index);

private:
    std::shared_ptr<const Siamese> siamese_;
    std::map<std::size_t, at::Tensor> known_;
};

} // namespace stainscope::nn
