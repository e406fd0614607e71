#pragma once

#include "core/nn/models/fold_model.h"

namespace stainscope::nn {

/// A fold's answer for one case.
struct ExplainedOutput {
    /// With calibrated logits, and without BlockTrace::convolved.
    Output output;
    /// By node: the log-odds of the class that the patch accounts for, by how its features
    /// differ from those of an average patch.
    at::Tensor contribution;
};

ExplainedOutput explainWithContribution(const FoldModel& model, const Batch& oneCase, int ofClass);

} // namespace stainscope::nn
