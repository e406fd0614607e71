#include "core/nn/layers/groups.h"
#include "core/nn/models/comparators/attention_pool.h"
#include "core/nn/nuclei/nucleus_networks.h"

#include <torch/types.h>

namespace stainscope::nn {
namespace {

/// A bag as the weighted mean of its nuclei.
class AttentionNetwork : public NucleusNetwork {
public:
    AttentionNetwork(const Settings& settings, const Task& task, AttentionKind kind,
                     std::int64_t directions)
        : NucleusNetwork(settings, Backbone::Layers::Last),
          content_(add<Linear>("content", settings.width, (settings.width + 3) / 4)),
          gate_(kind == AttentionKind::Gated
                    ? add<Linear>("gate", settings.width, content_->bias.numel())
                    : nullptr),
          directions_(
              register_parameter("directions", torch::empty({directions, content_->bias.numel()}))),
          classifier_(add<Classifier>("classifier", settings.width, task)) {}

private:
    /// Nuclei × 1, from each one's g along each of the directions.
    virtual at::Tensor scores(const at::Tensor& projections, const Batch& /*batch*/,
                              Output& /*output*/) const {
        return projections;
    }

    Output pool(const at::Tensor& h, const Batch& batch, const Pass& pass) const final {
        const at::Tensor seen = pass.relevance ? h.detach() : h;
        at::Tensor g = dense(*content_, seen, pass).to(at::kFloat).tanh();
        if (gate_)
            g = g * dense(*gate_, seen, pass).to(at::kFloat).sigmoid();
        Output output;
        const Groups cases(batch.caseOfNode, h.device());
        const at::Tensor weights =
            softmaxWithin(cases, scores(g.mm(directions_.t()), batch, output));
        // The classifier is linear, so it can come before the mean, where there is far less to sum.
        output.logits = cases.sum(weights * classifier_->logits(h));
        output.attention = weights.detach().flatten();
        return output;
    }

    std::shared_ptr<Linear> content_;
    /// Null unless gated.
    std::shared_ptr<Linear> gate_;
    at::Tensor directions_;
    std::shared_ptr<Classifier> classifier_;
};

/// A nucleus scores the mean of M·α over its neighbours, on the N·K edges.
class KMil : public AttentionNetwork {
public:
    KMil(const Settings& settings, const Task& task, AttentionKind kind)
        : AttentionNetwork(settings, task, kind, 2), sharpness_(settings.nuclei.sharpness) {}

private:
    at::Tensor scores(const at::Tensor& projections, const Batch& batch,
                      Output& output) const override {
        const at::Device device = projections.device();
        const at::Tensor nuclei = batch.graph.targets().to(device, at::kLong);
        const at::Tensor neighbours = batch.graph.sources.to(device, at::kLong);
        const at::Tensor asSelf = projections.select(1, 0);
        const at::Tensor asNeighbour = projections.select(1, 1);
        at::Tensor coefficients =
            (asSelf.index_select(0, nuclei) + asNeighbour.index_select(0, neighbours)).tanh();
        if (batch.likeness.defined())
            coefficients = coefficients * batch.likeness;
        output.edgeCoefficients = coefficients.detach();
        const at::Tensor sums = at::zeros_like(asSelf).index_add(0, nuclei, coefficients);
        return (sums * sharpness_ / batch.graph.inDegrees().to(device)).unsqueeze(1);
    }

    double sharpness_;
};

} // namespace

std::shared_ptr<Network> makeKMil(const Settings& settings, const Task& task, AttentionKind kind) {
    return std::make_shared<KMil>(settings, task, kind);
}

std::shared_ptr<Network> makeNucleusAbmil(const Settings& settings, const Task& task,
                                          AttentionKind kind) {
    return std::make_shared<AttentionNetwork>(settings, task, kind, 1);
}

} // namespace stainscope::nn
