#include "core/nn/layers/groups.h"
#include "core/nn/nuclei/nucleus_networks.h"

#include <ATen/ATen.h>

namespace stainscope::nn {
namespace {

at::Tensor asShares(const at::Tensor& amounts) {
    const at::Tensor positive = amounts.detach() + 1e-12;
    return positive / positive.sum();
}

/// Each nucleus's share of a bag's maxima, in which it has won.
at::Tensor shareOfMaxima(const at::Tensor& h) {
    const auto [highest, winners] = h.detach().max(0);
    return asShares(highest.new_zeros({h.size(0)}).index_add(0, winners, highest));
}

class InstanceNet : public NucleusNetwork {
public:
    InstanceNet(const Settings& settings, const Task& task)
        : NucleusNetwork(settings, Backbone::Layers::Last),
          classifier_(add<Classifier>("classifier", settings.width, task)) {}

private:
    Output pool(const at::Tensor& h, const Batch& batch, const Pass& pass) const override {
        const at::Tensor byNucleus = classifier_->logits(h);
        Output output{.logits = Groups(batch.caseOfNode, h.device()).max(byNucleus)};
        if (pass.explain) {
            const std::int64_t shown =
                byNucleus.size(1) == 2 ? 1 : output.logits.argmax().item<std::int64_t>();
            output.attention = asShares(byNucleus.softmax(1).select(1, shown));
        }
        return output;
    }

    std::shared_ptr<Classifier> classifier_;
};

class MiNet : public NucleusNetwork {
public:
    MiNet(const Settings& settings, const Task& task, MiNetKind kind)
        : NucleusNetwork(settings, kind == MiNetKind::Plain ? Backbone::Layers::Last
                                                            : Backbone::Layers::Both),
          width_(settings.width), classifier_(add<Classifier>("classifier", width_, task)),
          early_(kind == MiNetKind::DeepSupervision ? add<Classifier>("early", width_, task)
                                                    : nullptr) {}

private:
    Output pool(const at::Tensor& h, const Batch& batch, const Pass& pass) const override {
        // Cases × layers × width.
        const at::Tensor bags =
            Groups(batch.caseOfNode, h.device()).max(h).unflatten(1, {-1, width_});
        Output output = early_ ? superviseDeeply(bags, pass)
                               : Output{.logits = classifier_->logits(bags.sum(1))};
        if (pass.explain)
            output.attention = shareOfMaxima(h);
        return output;
    }

    /// Each layer's bag must classify by itself, and the verdict is their mean.
    Output superviseDeeply(const at::Tensor& bags, const Pass& pass) const {
        const at::Tensor first = early_->logits(bags.select(1, 0));
        const at::Tensor second = classifier_->logits(bags.select(1, 1));
        Output output{.logits = (first + second) / 2};
        if (pass.labels.defined())
            output.auxiliaryLoss = at::cross_entropy_loss(first, pass.labels) +
                                   at::cross_entropy_loss(second, pass.labels) -
                                   at::cross_entropy_loss(output.logits, pass.labels);
        return output;
    }

    std::int64_t width_;
    std::shared_ptr<Classifier> classifier_;
    /// Null without deep supervision.
    std::shared_ptr<Classifier> early_;
};

} // namespace

std::shared_ptr<Network> makeMiNet(const Settings& settings, const Task& task, MiNetKind kind) {
    if (kind == MiNetKind::Instances)
        return std::make_shared<InstanceNet>(settings, task);
    return std::make_shared<MiNet>(settings, task, kind);
}

} // namespace stainscope::nn
