#pragma once

#include <ATen/core/Tensor.h>

#include <compare>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace stainscope::nn {

using RowNumbers = std::span<const std::int32_t>;

/// For each row of one matrix, the nearest rows of another among those it has been compared with.
class NearestRows {
public:
    struct Found {
        /// Squared, less a term that is the same for all that one query finds.
        float distance = std::numeric_limits<float>::infinity();
        std::int32_t row = -1;

        friend auto operator<=>(Found, Found) = default;
    };

    NearestRows(at::Tensor queries, at::Tensor candidates, std::int64_t kept);

    /// Compares each with each. No pair may be compared twice.
    void compare(RowNumbers queries, RowNumbers candidates);

    /// Nearest first, and of two equals the lower row.
    [[nodiscard]] std::span<const Found> of(std::int64_t query) const;

private:
    at::Tensor queries_;
    at::Tensor candidates_;
    at::Tensor centre_;
    std::int64_t kept_;
    std::vector<Found> found_;
};

} // namespace stainscope::nn
