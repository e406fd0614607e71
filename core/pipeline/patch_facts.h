#pragma once

#include "core/nn/explanation.h"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

// What an explanation says about single patches. NaN marks a patch that pooling dropped.
namespace stainscope {

struct Rank {
    /// From 1, the highest. Ties go to the lower node number, as they do in pooling.
    std::size_t place = 0;
    /// The patches that have a value.
    std::size_t among = 0;

    friend bool operator==(Rank, Rank) = default;
};

/// Empty for a dropped patch.
std::optional<Rank> rankOf(std::span<const float> values, std::size_t node);

enum class End { Highest, Lowest };

/// Up to `count` nodes from one end of the ranking, the most extreme first. None was dropped.
std::vector<std::size_t> extremeNodes(std::span<const float> values, End end, std::size_t count);

/// The layer whose pooling dropped the patch. Empty if it survived them all.
std::optional<std::size_t> droppingLayer(const FoldExplanation& fold, std::size_t node);

struct Neighbour {
    std::size_t node = 0;
    EdgeType type = EdgeType::Region;
    float attention = 0;
};

/// The edges into `node` in one layer, its self-loop included, the strongest β first.
std::vector<Neighbour> neighboursOf(std::span<const Edge> edges, const LayerGraph& layer,
                                    std::size_t node);

/// Whether it is of nuclei, and some have a neighbour besides themselves.
bool hasNeighbourGraph(const Explanation& explanation);

/// For nuclei: the coefficient of one of Explanation::edges, as the mean of the folds.
float meanCoefficient(const Explanation& explanation, std::size_t edge);

/// The largest size of any.
float largestCoefficient(const Explanation& explanation);

/// A nucleus's neighbours and itself, with those coefficients, the highest first.
std::vector<Neighbour> neighboursOfNucleus(const Explanation& explanation, std::size_t node);

} // namespace stainscope
