#pragma once

#include "core/nn/models/architectures.h"
#include "core/nn/nuclei/backbone.h"

#include <memory>
#include <vector>

namespace stainscope::nn {

/// K-MIL's forms and its comparators.
std::vector<Architecture> nucleusArchitectures();

/// A backbone, and a way to pool what it makes of a case's nuclei.
class NucleusNetwork : public Network {
public:
    Output forward(const Batch& batch, const Pass& pass) final;
    void initialise(Random& random) final;

protected:
    NucleusNetwork(const Settings& settings, Backbone::Layers layers);

    /// For Pass::relevance, the logits must be linear in `h` as far as gradients can tell.
    virtual Output pool(const at::Tensor& h, const Batch& batch, const Pass& pass) const = 0;

private:
    std::shared_ptr<Backbone> backbone_;
};

/// One sigmoid unit for two classes, which is a first logit of 0. More have a unit each.
class Classifier : public Linear {
public:
    Classifier(std::int64_t width, const Task& task);
    at::Tensor logits(const at::Tensor& x) const;
};

enum class AttentionKind { Plain, Gated };

/// Each nucleus weighs by its neighbours, or for ABMIL (Ilse et al., 2018) by itself.
std::shared_ptr<Network> makeKMil(const Settings& settings, const Task& task, AttentionKind kind);
std::shared_ptr<Network> makeNucleusAbmil(const Settings& settings, const Task& task,
                                          AttentionKind kind);

/// Wang et al., 2018, all with max-pooling.
enum class MiNetKind {
    /// mi-Net, which classifies nuclei and takes the highest score.
    Instances,
    Plain,
    DeepSupervision,
    Residual,
};

std::shared_ptr<Network> makeMiNet(const Settings& settings, const Task& task, MiNetKind kind);

} // namespace stainscope::nn
