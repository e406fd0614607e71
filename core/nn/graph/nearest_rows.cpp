#include "core/nn/graph/nearest_rows.h"

#include "core/nn/layers/products.h"
#include "core/nn/tensors.h"

#include <ATen/Parallel.h>
#include <ATen/ops/linalg_vector_norm.h>

#include <algorithm>
#include <ranges>

namespace stainscope::nn {
namespace {

using Found = NearestRows::Found;

constexpr std::int64_t queriesAtOnce = 512;
constexpr std::int64_t candidatesAtOnce = 4096;

/// `nearest` stays sorted.
void offer(std::span<Found> nearest, std::span<const float> distances, RowNumbers rows) {
    float worst = nearest.back().distance;
    for (std::size_t index = 0; index < distances.size(); ++index) {
        if (distances[index] > worst)
            continue;
        const Found found{distances[index], rows[index]};
        if (!(found < nearest.back()))
            continue;
        const auto place = std::ranges::upper_bound(nearest, found, std::less());
        std::shift_right(place, nearest.end(), 1);
        *place = found;
        worst = nearest.back().distance;
    }
}

} // namespace

NearestRows::NearestRows(at::Tensor queries, at::Tensor candidates, std::int64_t kept)
    : queries_(std::move(queries)), candidates_(std::move(candidates)),
      centre_(candidates_.mean(0)), kept_(kept), found_(queries_.size(0) * kept) {}

void NearestRows::compare(RowNumbers queries, RowNumbers candidates) {
    // |a − b|² = |a|² + |b|² − 2a·b, whose first term orders nothing. Centring keeps it precise.
    const auto centred = [&](const at::Tensor& matrix, RowNumbers rows) {
        const at::Tensor index = toTensor(std::vector(rows.begin(), rows.end()), matrix.device());
        return matrix.index_select(0, index).sub_(centre_);
    };
    for (const RowNumbers columns : candidates | std::views::chunk(candidatesAtOnce)) {
        const at::Tensor others = centred(candidates_, columns);
        const at::Tensor squares = at::linalg_vector_norm(others, 2, 1).square();
        others.mul_(-2);
        for (const RowNumbers rows : queries | std::views::chunk(queriesAtOnce)) {
            const at::Tensor block = product(centred(queries_, rows), others.t(), squares).cpu();
            const auto distances = elementsOf<const float>(block);
            at::parallel_for(0, std::ssize(rows), 64, [&](std::int64_t begin, std::int64_t end) {
                for (std::int64_t row = begin; row < end; ++row)
                    offer(std::span(found_).subspan(rows[row] * kept_, kept_),
                          distances.subspan(row * columns.size(), columns.size()), columns);
            });
        }
    }
}

std::span<const Found> NearestRows::of(std::int64_t query) const {
    const auto all = std::span(found_).subspan(query * kept_, kept_);
    return {all.begin(), std::ranges::find(all, Found().row, &Found::row)};
}

} // namespace stainscope::nn
