#include "core/nn/graph/nearest_neighbours.h"

#include "core/nn/graph/nearest_rows.h"
#include "core/nn/tensors.h"

#include <cmath>
#include <numbers>
#include <ranges>

namespace stainscope::nn {
namespace {

using Rows = std::vector<std::int32_t>;

constexpr std::int64_t rowsPerCluster = 256;
/// A row is compared with its nearest clusters until they hold so many rows, or are so many.
constexpr std::size_t rowsSearched = 4096;
constexpr std::int64_t maxClustersSearched = 32;

/// Some rows, and the only ones that they are compared with.
struct Comparison {
    Rows queries;
    Rows candidates;
};

/// By the golden ratio, which falls in step with no grid of patches.
Rows spreadOver(std::int64_t rows, std::int64_t count) {
    const std::int64_t stride = rows / count;
    Rows picked;
    for (std::int64_t index = 0; index < count; ++index) {
        const double within = std::fmod(static_cast<double>(index) * std::numbers::phi, 1);
        picked.push_back(index * rows / count + static_cast<int>(within * stride));
    }
    return picked;
}

NearestRows nearestCentres(const at::Tensor& points, const at::Tensor& centres, std::int64_t kept) {
    NearestRows nearest(points, centres, kept);
    nearest.compare(countTo(points.size(0)), countTo(centres.size(0)));
    return nearest;
}

/// A few rounds of k-means on a sample.
at::Tensor clusterCentres(const at::Tensor& features, const Progress& progress) {
    constexpr int rounds = 5;
    const auto rowsOf = [](const at::Tensor& matrix, const Rows& rows) {
        return matrix.index_select(0, toTensor(rows, matrix.device()));
    };
    const std::int64_t rows = features.size(0);
    const at::Tensor sample = rowsOf(features, spreadOver(rows, (rows + 3) / 4));
    const at::Tensor centres = rowsOf(features, spreadOver(rows, 1 + rows / rowsPerCluster));
    for (int round = 0; round < rounds; ++round) {
        progress.step(round, rounds).report(0);
        const NearestRows nearest = nearestCentres(sample, centres, 1);
        std::vector<Rows> members(centres.size(0));
        for (std::int32_t row = 0; row < sample.size(0); ++row)
            members[nearest.of(row).front().row].push_back(row);
        for (const auto& [cluster, own] : std::views::enumerate(members))
            if (!own.empty())
                centres[cluster].copy_(rowsOf(sample, own).mean(0));
    }
    return centres;
}

/// One for each cluster: its members are the candidates.
std::vector<Comparison> likelyComparisons(const at::Tensor& features, const Progress& progress) {
    const at::Tensor centres = clusterCentres(features, progress);
    const NearestRows nearest = nearestCentres(features, centres, maxClustersSearched);
    std::vector<Comparison> clusters(centres.size(0));
    for (std::int32_t row = 0; row < features.size(0); ++row)
        clusters[nearest.of(row).front().row].candidates.push_back(row);
    for (std::int32_t row = 0; row < features.size(0); ++row) {
        std::size_t searched = 0;
        for (const auto& [distance, cluster] : nearest.of(row)) {
            if (searched >= rowsSearched)
                break;
            clusters[cluster].queries.push_back(row);
            searched += clusters[cluster].candidates.size();
        }
    }
    return clusters;
}

std::vector<Comparison> allComparisons(std::int64_t rows) {
    const Rows all = countTo(rows);
    std::vector<Comparison> comparisons;
    for (const auto& some : all | std::views::chunk(1024))
        comparisons.push_back({{some.begin(), some.end()}, all});
    return comparisons;
}

} // namespace

Graph nearestNeighbours(const at::Tensor& features, int count, const Progress& progress,
                        Effort effort) {
    const std::int64_t rows = features.size(0);
    const auto comparisons = effort == Effort::Exact
                                 ? allComparisons(rows)
                                 : likelyComparisons(features, progress.slice(0, 0.2));
    NearestRows nearest(features, features, std::min<std::int64_t>(count, rows));
    for (const auto& [index, comparison] : std::views::enumerate(comparisons)) {
        progress.slice(0.2, 1).step(index, comparisons.size()).report(0);
        nearest.compare(comparison.queries, comparison.candidates);
    }

    Rows firstEdge{0};
    Rows targets;
    for (std::int32_t row = 0; row < rows; ++row) {
        const auto found = nearest.of(row) | std::views::transform(&NearestRows::Found::row);
        targets.insert(targets.end(), found.begin(), found.end());
        // Copies of a row may have crowded it out.
        if (!std::ranges::contains(found, row))
            targets.back() = row;
        firstEdge.push_back(static_cast<std::int32_t>(targets.size()));
    }
    return reversed({toTensor(firstEdge), toTensor(targets)}).graph;
}

} // namespace stainscope::nn
