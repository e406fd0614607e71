#pragma once

#include "core/nn/nuclei/backbone.h"

namespace stainscope::nn {

/// Learns without labels how alike two nuclei look, from the premise that close ones do.
class Siamese : public Backbone {
public:
    /// It has no dropout, which would add a distance of its own to every pair.
    explicit Siamese(const Settings& settings) : Backbone(settings, 0) {}

    /// The contrastive loss of some of the case's triples, of which it must have one.
    at::Tensor loss(const CaseNuclei& nuclei, Random& random) const;

    /// By edge: exp(−d).
    at::Tensor likeness(const at::Tensor& pixels, const Graph& graph) const;
};

} // namespace stainscope::nn
