#include "core/nn/training/fold_checkpoint.h"

#include "core/nn/tensors.h"

#include <ATen/ops/from_blob.h>

namespace stainscope::nn {
namespace {

constexpr auto weightsKey = "best weights";
constexpr auto epochsKey = "epoch figures";

} // namespace

FoldProgress FoldCheckpoint::read(int fold) const {
    auto state = file_.read();
    if (!state)
        return {};
    const at::Tensor weights = state->tensors.extract(weightsKey).mapped();
    const auto figures = toVector<double>(state->tensors.extract(epochsKey).mapped());
    TrainedFold trained{{static_cast<const char*>(weights.const_data_ptr()), weights.nbytes()}, {}};
    for (auto next = figures.begin(); next != figures.end(); next += 4)
        trained.epochs.push_back({fold, static_cast<int>(trained.epochs.size()) + 1, next[0],
                                  next[1], next[2], next[3]});
    return {std::move(trained), std::move(*state)};
}

void FoldCheckpoint::offer(const TrainedFold& trained, StateDict learner) {
    const auto start = std::chrono::steady_clock::now();
    if (start < due_ && !learner.tensors.empty())
        return;
    std::vector<double> figures;
    for (const EpochReport& epoch : trained.epochs)
        figures.insert(figures.end(), {epoch.trainingLoss, epoch.validationLoss,
                                       epoch.validationAccuracy, epoch.validationAuc});
    learner.tensors[epochsKey] = toTensor(figures);
    // The view is only read.
    learner.tensors[weightsKey] = at::from_blob(const_cast<char*>(trained.weights.data()),
                                                {std::ssize(trained.weights)}, at::kByte);
    file_.write(std::move(learner));
    due_ = start + 20 * (std::chrono::steady_clock::now() - start);
}

} // namespace stainscope::nn
