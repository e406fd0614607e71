#pragma once

#include "core/nn/layers/groups.h"
#include "core/nn/models/network.h"

#include <memory>

namespace stainscope::nn {

/// `scores` has one column.
at::Tensor softmaxWithin(const Groups& groups, const at::Tensor& scores);

/// A case as the weighted mean of its nodes, with learnt weights (Ilse et al., 2018).
class AttentionPool : public Layer {
public:
    enum class Kind { Plain, Gated };

    struct Pooled {
        /// Cases × width.
        at::Tensor cases;
        /// By node, without gradient. Those of a case sum to 1.
        at::Tensor weights;
    };

    AttentionPool(std::int64_t width, Kind kind);
    Pooled forward(const at::Tensor& h, const Batch& batch) const;

private:
    std::shared_ptr<Linear> content_;
    /// Null unless gated.
    std::shared_ptr<Linear> gate_;
    std::shared_ptr<Linear> score_;
};

} // namespace stainscope::nn
