#pragma once

#include "core/nn/layers/basic_layers.h"
#include "core/nn/models/batch.h"
#include "core/nn/random.h"

#include <cstdint>
#include <functional>
#include <vector>

namespace stainscope::nn {

/// What a forward pass is for. The default only classifies.
struct Pass {
    /// Set while training, and then the only source of chance.
    Random* random = nullptr;
    /// Int64, by case. Set while training, for an auxiliary loss.
    at::Tensor labels;
    /// Asks for the parts of Output that explain. The batch is then a single case.
    bool explain = false;
    /// Asks for a backward pass that shares out the logits among the patches, where true gradients
    /// would saturate (layer-wise relevance propagation). The logits stay as they are.
    bool relevance = false;

    /// These change nothing except in training. `spread` is a standard deviation.
    [[nodiscard]] at::Tensor dropout(const at::Tensor& x, double chance) const;
    [[nodiscard]] at::Tensor withNoise(const at::Tensor& x, double spread) const;
};

/// What one pooling block did. Nodes and edges have the batch's numbers, and rise.
struct BlockTrace {
    std::vector<std::int32_t> nodes;
    /// By element of `nodes`: h, and the score before the gate.
    at::Tensor convolved;
    at::Tensor rawScores;
    std::vector<std::int32_t> edges;
    /// Elements of `edges` × heads: β.
    at::Tensor attention;
    /// The survivors, as indices into `nodes`, and their scores after the gate.
    std::vector<std::int32_t> kept;
    at::Tensor keptScores;
    at::Tensor readout;
};

/// A network fills the logits, and of the rest what it has.
struct Output {
    /// Cases × classes.
    at::Tensor logits;
    /// Added to the cross-entropy, so likewise a mean over the cases.
    at::Tensor auxiliaryLoss;

    /// By node, with NaN for one that has none.
    at::Tensor attention;
    std::vector<BlockTrace> blocks;
    /// By block.
    at::Tensor layerImportance;
    /// K-MIL's M·α, by edge.
    at::Tensor edgeCoefficients;
    /// Nodes × width, from a network that learns its own features: Pass::relevance shares the
    /// logits out among these.
    at::Tensor instances;
};

using BatchVisitor = std::function<void(const Batch&, const std::vector<int>& labels)>;
/// Shows some labelled cases to a visitor, a batch at a time.
using CaseSource = std::function<void(const BatchVisitor&)>;

/// Classifies cases. One case's logits never depend on the others in its batch.
class Network : public Layer {
public:
    virtual Output forward(const Batch& batch, const Pass& pass) = 0;

    /// Draws every parameter of two or more dimensions between ±1/√fan-in, and zeroes those that
    /// are called `bias`. Others keep their values, which must not have been random.
    virtual void initialise(Random& random);

    /// Follows initialise(), with the mean size of a training case.
    virtual void expectCasesOf(double /*patches*/) {}

    /// A network that can be fitted in one go, without epochs, does so here and returns true.
    virtual bool solve(const CaseSource& /*training*/, const CaseSource& /*validation*/) {
        return false;
    }
};

} // namespace stainscope::nn
