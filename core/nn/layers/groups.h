#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

namespace stainscope::nn {

/// The rows of a matrix in a few groups, such as by case or by stain. Reductions are
/// differentiable, and give a row for each key that occurs, in rising order.
class Groups {
public:
    /// Keys are small and not negative.
    Groups(const std::vector<std::int32_t>& keyOfRow, at::Device device);

    [[nodiscard]] const std::vector<std::int32_t>& keys() const { return keys_; }

    [[nodiscard]] at::Tensor sum(const at::Tensor& rows) const;
    [[nodiscard]] at::Tensor mean(const at::Tensor& rows) const;
    /// For Pass::relevance all rows share in the maximum by their size, since others would take the
    /// winner's place.
    [[nodiscard]] at::Tensor max(const at::Tensor& rows, bool relevance = false) const;

    /// Gives each row its group's row of `byGroup`.
    [[nodiscard]] at::Tensor spread(const at::Tensor& byGroup) const;

    /// Each group's rows, and such parts put back in the rows' order.
    [[nodiscard]] std::vector<at::Tensor> split(const at::Tensor& rows) const;
    [[nodiscard]] at::Tensor join(at::TensorList parts) const;

private:
    bool isSorted_;
    std::vector<std::int32_t> keys_;
    std::vector<std::int64_t> sizes_;
    /// The rows sorted by group, where each group starts among them, and each row's place there.
    at::Tensor sortedRows_;
    at::Tensor starts_;
    at::Tensor placeOfRow_;
    /// Groups × rows, of 0 and 1. Products with it are quick, and add in a fixed order on a GPU.
    at::Tensor membership_;
};

} // namespace stainscope::nn
