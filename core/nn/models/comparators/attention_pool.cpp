#include "core/nn/models/comparators/attention_pool.h"

#include "core/nn/layers/groups.h"

#include <ATen/ATen.h>

namespace stainscope::nn {

AttentionPool::AttentionPool(std::int64_t width, Kind kind)
    : content_(add<Linear>("content", width, (width + 1) / 2)),
      gate_(kind == Kind::Gated ? add<Linear>("gate", width, (width + 1) / 2) : nullptr),
      score_(add<Linear>("score", (width + 1) / 2, 1)) {}

AttentionPool::Pooled AttentionPool::forward(const at::Tensor& h, const Batch& batch) const {
    at::Tensor hidden = content_->forward(h).tanh();
    if (gate_)
        hidden = hidden * gate_->forward(h).sigmoid();
    const at::Tensor scores = score_->forward(hidden);
    const Groups cases(batch.caseOfNode, h.device());
    const at::Tensor raised = (scores - cases.spread(cases.max(scores.detach()))).exp();
    const at::Tensor weights = raised / cases.spread(cases.sum(raised));
    return {cases.sum(weights * h), weights.detach().flatten()};
}

} // namespace stainscope::nn
