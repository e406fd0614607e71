#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <span>
#include <vector>

namespace stainscope::nn {

/// A directed graph as the lists of edges into each node. Immutable and cheap to copy.
struct Graph {
    /// Int32 on the CPU. Node i's edges are firstEdge[i] up to firstEdge[i + 1].
    at::Tensor firstEdge;
    /// Int32 on the CPU, by edge. They rise within a node's list.
    at::Tensor sources;

    [[nodiscard]] std::int64_t nodeCount() const { return firstEdge.numel() - 1; }
    [[nodiscard]] std::int64_t edgeCount() const { return sources.numel(); }
    /// Int32, by node.
    [[nodiscard]] at::Tensor inDegrees() const { return firstEdge.diff(); }
    /// Int32, by edge.
    [[nodiscard]] at::Tensor targets() const;
};

/// Exact graphs take time by the square of their nodes. Approximate ones take it nearly in
/// proportion, and are as repeatable.
enum class Effort { Exact, Approximate };

/// A graph made of another's edges.
struct DerivedGraph {
    Graph graph;
    /// By edge: its number in the other graph.
    std::vector<std::int32_t> origins;
};

/// Every edge turned round.
DerivedGraph reversed(const Graph& graph);

/// `nodes`, which must rise, with the edges between them. They are numbered anew from 0.
DerivedGraph induced(const Graph& graph, std::span<const std::int32_t> nodes);

/// The graphs side by side, numbered in order.
Graph disjointUnion(std::span<const Graph> graphs);

} // namespace stainscope::nn
