#include "core/nn/models/comparators/attention_pool.h"
#include "core/nn/models/comparators/comparators.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <algorithm>

namespace stainscope::nn {
namespace {

/// Attention-based multiple instance learning (Ilse et al., 2018).
class Abmil : public Network {
public:
    Abmil(const Settings& settings, const Task& task, AttentionPool::Kind kind)
        : dropout_(settings.dropout),
          embed_(add<Linear>("embed", task.featureWidth, settings.width)),
          pool_(add<AttentionPool>("pool", settings.width, kind)),
          classifier_(add<Linear>("classifier", settings.width, std::ssize(task.classes))) {}

    Output forward(const Batch& batch, const Pass& pass) override {
        const at::Tensor h = pass.dropout(embed_->forward(batch.features).relu(), dropout_);
        const auto [cases, weights] = pool_->forward(h, batch);
        return {.logits = classifier_->forward(cases),
                .auxiliaryLoss = instanceLoss(h, weights, batch, pass),
                .attention = weights};
    }

private:
    virtual at::Tensor instanceLoss(const at::Tensor& /*h*/, const at::Tensor& /*weights*/,
                                    const Batch& /*batch*/, const Pass& /*pass*/) const {
        return {};
    }

    double dropout_;
    std::shared_ptr<Linear> embed_;
    std::shared_ptr<AttentionPool> pool_;
    std::shared_ptr<Linear> classifier_;
};

/// CLAM with a single branch (Lu et al., 2021): gated ABMIL, in which each class also learns to
/// tell the most attended patches of its cases from the least.
class Clam : public Abmil {
public:
    Clam(const Settings& settings, const Task& task)
        : Abmil(settings, task, AttentionPool::Kind::Gated), classes_(std::ssize(task.classes)),
          instances_(add<Linear>("instances", settings.width, 2 * classes_)) {}

private:
    at::Tensor instanceLoss(const at::Tensor& h, const at::Tensor& weights, const Batch& batch,
                            const Pass& pass) const override {
        if (!pass.labels.defined())
            return {};
        // The smooth SVM loss of two classes is softplus(1 − margin).
        const auto logits = instances_->forward(h).unflatten(1, {classes_, 2});
        const auto margins = (logits.select(2, 1) - logits.select(2, 0)).split(batch.nodeCounts);
        const auto attention = weights.split(batch.nodeCounts);
        const auto labels = toVector<std::int64_t>(pass.labels);
        at::Tensor sum = h.new_zeros({});
        for (std::size_t i = 0; i < labels.size(); ++i) {
            const auto k = std::min<std::int64_t>(8, batch.nodeCounts[i] / 2);
            if (k == 0)
                continue;
            const at::Tensor order = attention[i].argsort(true, 0, true);
            const at::Tensor most = margins[i].index_select(0, order.slice(0, 0, k));
            const at::Tensor least = margins[i].index_select(0, order.slice(0, -k));
            const at::Tensor own =
                at::softplus(1 + at::cat({-most, least}).select(1, labels[i])).mean();
            if (classes_ == 2) {
                sum = sum + own;
            } else {
                // Among subtypes, the best evidence for one is evidence against the others.
                const at::Tensor against = at::softplus(1 + most).mean(0);
                sum = sum + (own + against.sum() - against[labels[i]]) / classes_;
            }
        }
        constexpr double weightBesideTheBagLoss = 0.3 / 0.7;
        return sum * (weightBesideTheBagLoss / static_cast<double>(labels.size()));
    }

    std::int64_t classes_;
    std::shared_ptr<Linear> instances_;
};

} // namespace

std::shared_ptr<Network> makeAbmil(const Settings& settings, const Task& task) {
    return std::make_shared<Abmil>(settings, task, AttentionPool::Kind::Plain);
}

std::shared_ptr<Network> makeGatedAbmil(const Settings& settings, const Task& task) {
    return std::make_shared<Abmil>(settings, task, AttentionPool::Kind::Gated);
}

std::shared_ptr<Network> makeClam(const Settings& settings, const Task& task) {
    return std::make_shared<Clam>(settings, task);
}

} // namespace stainscope::nn
