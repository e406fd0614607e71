#pragma once

#include "core/nn/graph/graph.h"
#include "core/nn/layers/graph_attention.h"
#include "core/nn/random.h"

#include <torch/nn/module.h>

#include <memory>
#include <string>

namespace stainscope::nn {

/// A part of a network. Its weights are unset until Network::initialise() or loading sets them.
class Layer : public torch::nn::Module {
protected:
    template <class Part, class... Arguments>
    std::shared_ptr<Part> add(const std::string& name, Arguments&&... arguments) {
        return register_module(name, std::make_shared<Part>(std::forward<Arguments>(arguments)...));
    }
};

class Linear : public Layer {
public:
    Linear(std::int64_t inputs, std::int64_t outputs);
    at::Tensor forward(const at::Tensor& x) const;

    at::Tensor weight;
    at::Tensor bias;
};

class LayerNorm : public Layer {
public:
    explicit LayerNorm(std::int64_t width);
    /// For Pass::relevance the spread counts as a constant, or the shares would sum to zero.
    at::Tensor forward(const at::Tensor& x, bool relevance = false) const;

private:
    at::Tensor weight_;
    at::Tensor bias_;
};

/// GATv2 (Brody et al., 2022) with its heads averaged, before any activation.
class GraphAttention : public Layer {
public:
    GraphAttention(std::int64_t inputs, std::int64_t width, std::int64_t heads);
    /// `extra`, if given, holds further columns of `x` that need no gradient.
    Attended forward(const at::Tensor& x, const Graph& graph, const at::Tensor& extra = {}) const;

    /// As PyTorch Geometric does.
    void drawGlorotWeights(Random& random);

private:
    /// Left, then right.
    std::shared_ptr<Linear> sides_;
    at::Tensor direction_;
    at::Tensor bias_;
};

/// Projects each stain's features in its own way. What stains have in common is learnt once, and
/// serves alone for a stain that training never saw.
class StainProjection : public Layer {
public:
    StainProjection(std::int64_t inputs, std::int64_t outputs, std::int64_t stains);
    at::Tensor forward(const at::Tensor& x, const std::vector<std::int32_t>& stainOfNode) const;

    /// So that all stains start alike.
    void clearDifferences();

private:
    std::shared_ptr<Linear> shared_;
    at::Tensor weights_;
    at::Tensor biases_;
};

} // namespace stainscope::nn
