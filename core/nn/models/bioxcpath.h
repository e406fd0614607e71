#pragma once

#include "core/nn/layers/layer_attention.h"
#include "core/nn/layers/pooling.h"
#include "core/nn/models/network.h"
#include "core/nn/settings.h"

namespace stainscope::nn {

/// BioX-CPath (Gallagher-Syed et al., CVPR 2025): blocks of graph attention and pooling, each read
/// out stain by stain, and self-attention over the readouts.
class BioXCPath : public Network {
public:
    BioXCPath(const Settings& settings, const Task& task);

    Output forward(const Batch& batch, const Pass& pass) override;
    void initialise(Random& random) override;
    void expectCasesOf(double patches) override;

private:
    struct Block {
        std::shared_ptr<GraphAttention> convolution;
        std::shared_ptr<NodeScore> score;
    };

    Settings settings_;
    /// Null without stain identity.
    std::shared_ptr<StainProjection> projection_;
    std::vector<Block> blocks_;
    /// Null without layer tokens.
    std::shared_ptr<LayerAttention> layerAttention_;
    std::shared_ptr<Linear> classifier1_;
    std::shared_ptr<Linear> classifier2_;
};

} // namespace stainscope::nn
