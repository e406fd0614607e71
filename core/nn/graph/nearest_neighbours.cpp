#include "core/nn/graph/nearest_neighbours.h"

#include "core/nn/tensors.h"

#include <ATen/Parallel.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/linalg_vector_norm.h>

#include <limits>

namespace stainscope::nn {
namespace {

constexpr std::int64_t blockRows = 512;
constexpr std::int64_t blockColumns = 4096;

struct Candidate {
    float distance = std::numeric_limits<float>::infinity();
    std::int32_t row = 0;
};

/// `nearest` stays sorted. Rows come in rising order, so the earlier of two equals stays ahead.
void offer(std::span<Candidate> nearest, std::span<const float> distances, std::int64_t firstRow,
           std::int64_t self) {
    float worst = nearest.back().distance;
    for (std::int64_t index = 0; index < std::ssize(distances); ++index) {
        if (distances[index] >= worst || firstRow + index == self)
            continue;
        const auto place =
            std::ranges::upper_bound(nearest, distances[index], {}, &Candidate::distance);
        std::shift_right(place, nearest.end(), 1);
        *place = {distances[index], static_cast<std::int32_t>(firstRow + index)};
        worst = nearest.back().distance;
    }
}

} // namespace

Graph nearestNeighbours(const at::Tensor& features, int count, const Progress& progress) {
    const std::int64_t rows = features.size(0);
    const std::int64_t kept = std::min<std::int64_t>(count, rows);
    std::vector<Candidate> nearest(rows * kept);
    for (std::int32_t row = 0; row < rows; ++row)
        nearest[row * kept] = {-std::numeric_limits<float>::infinity(), row};

    // |a − b|² = |a|² + |b|² − 2a·b, whose first term orders nothing. Centring keeps it precise.
    const at::Tensor centred = features - features.mean(0);
    const at::Tensor squares = at::linalg_vector_norm(centred, 2, 1).square();
    for (std::int64_t top = 0; top < rows; top += blockRows) {
        progress.report(static_cast<double>(top) / static_cast<double>(rows));
        for (std::int64_t left = 0; left < rows; left += blockColumns) {
            const at::Tensor block =
                at::addmm(squares.slice(0, left, left + blockColumns),
                          centred.slice(0, top, top + blockRows),
                          centred.slice(0, left, left + blockColumns).t(), 1, -2)
                    .cpu();
            const auto distances = elementsOf<const float>(block);
            const std::int64_t columns = block.size(1);
            at::parallel_for(0, block.size(0), 64, [&](std::int64_t begin, std::int64_t end) {
                for (std::int64_t row = begin; row < end; ++row)
                    offer(std::span(nearest).subspan((top + row) * kept, kept),
                          distances.subspan(row * columns, columns), left, top + row);
            });
        }
    }

    std::vector<std::int32_t> targets(nearest.size());
    std::ranges::transform(nearest, targets.begin(), &Candidate::row);
    return reversed({at::arange(0, rows * kept + 1, kept, at::kInt), toTensor(targets)}).graph;
}

} // namespace stainscope::nn
