#include "core/nn/models/comparators/attention_pool.h"

#include <ATen/ATen.h>

namespace stainscope::nn {

at::Tensor softmaxWithin(const Groups& groups, const at::Tensor& scores) {
    const at::Tensor raised = (scores - groups.spread(groups.max(scores.detach()))).exp();
    return raised / groups.spread(groups.sum(raised));
}

AttentionPool::AttentionPool(std::int64_t width, Kind kind)
    : content_(add<Linear>("content", width, (width + 1) / 2)),
      gate_(kind == Kind::Gated ? add<Linear>("gate", width, (width + 1) / 2) : nullptr),
      score_(add<Linear>("score", (width + 1) / 2, 1)) {}

AttentionPool::Pooled AttentionPool::forward(const at::Tensor& h, const Batch& batch) const {
    at::Tensor hidden = content_->forward(h).tanh();
    if (gate_)
        hidden = hidden * gate_->forward(h).sigmoid();
    const Groups cases(batch.caseOfNode, h.device());
    const at::Tensor weights = softmaxWithin(cases, score_->forward(hidden));
    return {cases.sum(weights * h), weights.detach().flatten()};
}

} // namespace stainscope::nn
