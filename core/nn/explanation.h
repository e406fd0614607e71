#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace stainscope {

enum class EdgeType : std::uint8_t { Region, Feature, Both };

struct Edge {
    std::int32_t source = 0;
    std::int32_t target = 0;
    EdgeType type = EdgeType::Region;
};

/// One layer's figures, as means over the folds. Those by stain follow Explanation::stains, and
/// are NaN for a stain with no kept node.
struct LayerExplanation {
    /// By node. NaN where every fold had dropped the node.
    std::vector<float> score;
    std::vector<float> stainAttention;
    /// Attention ÷ the stain's share of the patches: 1 is what its size alone would earn.
    std::vector<float> stainAttentionPerShare;
    std::vector<float> stainEntropy;
    /// Entropy ÷ ln(count): 1 is perfectly even.
    std::vector<float> stainEvenness;
    /// Stains × stains, symmetric.
    std::vector<float> stainInteraction;
    /// By EdgeType.
    std::array<float, 3> edgeTypeImportance{};
    float importance = 0;
};

/// The graph in one block of one fold.
struct LayerGraph {
    /// The survivors, best first, and their scores.
    std::vector<std::int32_t> keptNodes;
    std::vector<float> keptScores;
    /// The edges that entered the block, as rising indices into Explanation::edges, and their β
    /// averaged over the heads. K-MIL has one such layer a fold: all edges, with their M·α.
    std::vector<std::int32_t> edges;
    std::vector<float> attention;
};

struct FoldExplanation {
    std::vector<float> probabilities;
    std::vector<LayerGraph> layers;
};

/// A verdict and its reasons. A model fills the parts that it has and leaves the rest empty.
/// Nodes are numbered through the case's slides in order.
struct Explanation {
    std::vector<std::string> classes;
    /// By class: the calibrated mean of the folds.
    std::vector<float> probabilities;
    int predictedClass = 0;

    /// The stains of this case.
    std::vector<std::string> stains;
    /// By node: an index into `stains`.
    std::vector<std::int32_t> nodeStain;

    /// By node: the model's attention map. For BioX-CPath, the scores summed over the layers that
    /// kept the node. NaN where none did.
    std::vector<float> attention;
    /// By node: positive argues for `contributionClass`, negative against it.
    std::vector<float> contribution;
    /// Of two classes the second, so that the map means the same in every case; else the predicted.
    int contributionClass = 0;

    std::vector<LayerExplanation> layers;
    /// Sorted by target, then source.
    std::vector<Edge> edges;
    std::vector<FoldExplanation> folds;

    /// The nodes are nuclei. `attention` then sums to 1, an edge leads to a nucleus from each of
    /// its neighbours and from itself, and there are no `layers`.
    bool ofNuclei = false;
};

} // namespace stainscope
