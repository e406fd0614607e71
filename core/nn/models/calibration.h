#pragma once

#include <ATen/core/Tensor.h>

#include <span>

namespace stainscope::nn {

/// Makes logits into honest probabilities with one factor, and an offset for each class.
struct Calibration {
    /// Changes nothing until it is fitted.
    explicit Calibration(std::int64_t classes);

    /// `logits` is cases × classes, for cases that the network did not learn from.
    void fit(const at::Tensor& logits, std::span<const int> labels);
    [[nodiscard]] at::Tensor apply(const at::Tensor& logits) const {
        return logits * factor + offsets;
    }

    at::Tensor factor;
    at::Tensor offsets;
};

} // namespace stainscope::nn
