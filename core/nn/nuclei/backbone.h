#pragma once

#include "core/nn/models/network.h"
#include "core/nn/nuclei/convolutions.h"
#include "core/nn/nuclei/nucleus_images.h"

#include <memory>

namespace stainscope::nn {

/// `layer` on a row for each nucleus. Training multiplies in bfloat16 on a CPU that has it, and the
/// result is then of that type; verdicts never do.
at::Tensor dense(const Linear& layer, const at::Tensor& x, const Pass& pass);

/// From a nucleus's pixels to h: two convolutions and two dense layers (Sirinukunwattana et al.,
/// 2016). It works through a large bag in pieces, so that it keeps only h of each nucleus.
class Backbone : public Layer {
public:
    enum class Layers {
        Last,
        /// The outputs of both dense layers, side by side.
        Both,
    };

    Backbone(const Settings& settings, double dropout, Layers layers = Layers::Last);

    /// Draws weights that keep the size of a signal from layer to layer.
    void initialise(Random& random);

    /// `pixels` has a row of bytes for each element of `caseOfNode`.
    at::Tensor forward(const at::Tensor& pixels, std::span<const std::int32_t> caseOfNode,
                       const Pass& pass) const;

private:
    at::Tensor embed(const at::Tensor& images, const Pass& pass) const;
    at::Tensor embedInPieces(NucleusImages images, const Pass& pass) const;

    NucleusSettings settings_;
    double dropout_;
    Layers layers_;
    ConvolutionWeights convolutions_;
    std::shared_ptr<Linear> first_;
    std::shared_ptr<Linear> second_;
};

} // namespace stainscope::nn
