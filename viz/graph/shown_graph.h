#pragma once

#include "core/pipeline/analysis.h"
#include "viz/graph/edge_index.h"

#include <array>
#include <optional>
#include <utility>
#include <vector>

namespace stainscope {

/// Which part of a case's graph to show.
struct GraphChoice {
    std::size_t fold = 0;
    std::size_t layer = 0;
    /// By EdgeType.
    std::array<bool, 3> types{true, true, true};
    /// Of the edges of those types, by attention.
    double strongestShare = 1;
    /// Indices into Explanation::stains. Picks out the edges behind one cell of the interaction
    /// matrix: those between kept patches of the two stains.
    std::optional<std::pair<int, int>> stains;
    /// Picks out one patch's edges, whatever their attention, unless `stains` is set.
    std::optional<std::size_t> node;
};

/// One layer of one fold, filtered and indexed for the flat and the 3D view. Self-loops are left
/// out.
struct ShownGraph {
    struct Node {
        SlidePoint centre;
        std::uint32_t slide = 0;
        bool entersLayer = false;
        bool isKept = false;
    };

    struct Edges {
        EdgeIndex withinSlides;
        EdgeIndex betweenSlides;

        [[nodiscard]] std::size_t size() const {
            return withinSlides.size() + betweenSlides.size();
        }
    };

    GraphChoice choice;
    std::vector<Node> nodes;
    /// By slide: the nodes that enter the layer, and the side of a patch in pixels.
    std::vector<std::vector<std::int32_t>> entering;
    std::vector<double> patchSides;

    Edges picked;
    Edges others;
    /// The threshold that GraphChoice::strongestShare amounts to.
    float leastAttention = 0;
    /// Of the chosen types, before that threshold.
    std::size_t edgeCount = 0;
    std::size_t enteringCount = 0;
    std::size_t keptCount = 0;

    /// The edges that the view is about.
    [[nodiscard]] const Edges& subject() const { return choice.stains ? picked : others; }
};

/// Models without a graph of patches have none. The result is the number of layers.
std::size_t graphLayerCount(const Explanation& explanation, std::size_t fold = 0);

/// The fold and layer must exist. Takes time in proportion to the layer's edges.
ShownGraph showGraph(const Analysis& analysis, const GraphChoice& choice);

} // namespace stainscope
