#pragma once

#include "core/nn/models/fold_model.h"
#include "core/nn/training/optimiser.h"

#include <optional>
#include <span>

namespace stainscope::nn {

/// One fold's model while it learns, and a running mean of its weights.
class Learner {
public:
    /// `moments` are those of the training cases.
    Learner(const Settings& settings, const Task& task, at::Device device,
            const FeatureMoments& moments, std::size_t stepsPerEpoch, Random& random);

    /// Adds the gradient of the batch's summed loss ÷ `casesInStep`. Returns that summed loss.
    double accumulate(const Batch& batch, const std::vector<int>& labels, std::size_t casesInStep,
                      Random& random);
    void step();

    /// The model to validate and keep.
    FoldModel& result() { return averaged_ ? *averaged_ : model_; }

    /// All that later steps depend on: the learner's own tensors, not copies.
    [[nodiscard]] StateDict state() const;

private:
    Settings settings_;
    FoldModel model_;
    std::optional<FoldModel> averaged_;
    double averagedSteps_;
    Optimiser optimiser_;
    std::vector<at::Tensor> averages_;
    at::Device device_;
};

} // namespace stainscope::nn
