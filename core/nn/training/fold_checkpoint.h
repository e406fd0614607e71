#pragma once

#include "core/nn/training/saved_work.h"
#include "core/nn/training/trainer.h"

#include <chrono>

namespace stainscope::nn {

/// How far a fold had come at the end of an epoch.
struct FoldProgress {
    /// With the best weights so far.
    TrainedFold trained;
    /// See Learner::state(). Empty once the fold has finished, and before its first epoch.
    StateDict learner;

    [[nodiscard]] bool finished() const {
        return !trained.epochs.empty() && learner.tensors.empty();
    }
};

class FoldCheckpoint {
public:
    explicit FoldCheckpoint(SavedWork file) : file_(std::move(file)) {}

    [[nodiscard]] FoldProgress read(int fold) const;

    /// Passes over an unfinished fold while saving would take more than a twentieth of the time.
    void offer(const TrainedFold& trained, StateDict learner);

private:
    SavedWork file_;
    std::chrono::steady_clock::time_point due_;
};

} // namespace stainscope::nn
