#pragma once

#include "core/nn/models/batch.h"

#include <algorithm>

namespace stainscope::nn {

/// The first two moments of each stain's features, in which every case counts alike.
class FeatureMoments {
public:
    explicit FeatureMoments(const Task& task);

    void add(const CaseNodes& nodes);

    /// Both have a row for each of the task's stains, and a last one for all stains together,
    /// which also stands in for a stain that no case had.
    [[nodiscard]] at::Tensor means() const;
    [[nodiscard]] at::Tensor variances() const;

    [[nodiscard]] double patchesPerCase() const { return patches_ / std::max(cases_, 1.0); }

private:
    [[nodiscard]] at::Tensor averaged(const at::Tensor& sums) const;

    std::vector<std::string> stains_;
    double cases_ = 0;
    double patches_ = 0;
    at::Tensor counts_;
    at::Tensor sums_;
    at::Tensor sumsOfSquares_;
};

/// Centres and scales features, each stain by its own moments.
struct Standardiser {
    explicit Standardiser(const Task& task);

    void fit(const FeatureMoments& moments);
    [[nodiscard]] at::Tensor apply(const Batch& batch) const;

    at::Tensor centres;
    at::Tensor factors;
};

} // namespace stainscope::nn
