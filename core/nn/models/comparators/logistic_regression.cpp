#include "core/nn/layers/groups.h"
#include "core/nn/models/comparators/comparators.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>
#include <torch/optim/lbfgs.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace stainscope::nn {
namespace {

struct Table {
    /// Cases × columns, in doubles.
    at::Tensor rows;
    at::Tensor labels;
};

/// Every class counts alike, as it does for the networks, which sample them evenly.
at::Tensor balancedLoss(const Table& table, const at::Tensor& weight, const at::Tensor& bias) {
    const at::Tensor counts = at::bincount(table.labels, {}, bias.size(0)).clamp_min(1);
    return at::cross_entropy_loss(at::linear(table.rows, weight, bias), table.labels,
                                  counts.to(at::kDouble).reciprocal());
}

/// Goes on from the values given to the optimum that scikit-learn's multinomial model has for `c`.
void minimise(const Table& table, double c, const at::Tensor& weight, const at::Tensor& bias) {
    const at::AutoGradMode recording(true);
    torch::optim::LBFGS optimiser({weight, bias}, torch::optim::LBFGSOptions(1)
                                                      .max_iter(200)
                                                      .history_size(10)
                                                      .tolerance_grad(1e-6)
                                                      .tolerance_change(1e-11)
                                                      .line_search_fn("strong_wolfe"));
    const double penalty = 1 / (2 * c * static_cast<double>(table.rows.size(0)));
    optimiser.step([&] {
        optimiser.zero_grad();
        at::Tensor loss = balancedLoss(table, weight, bias) + penalty * weight.square().sum();
        loss.backward();
        return loss;
    });
}

/// Ridge logistic regression on the standardised mean features of each stain.
class LogisticRegression : public Network {
public:
    explicit LogisticRegression(const Task& task)
        : knowsStains_(!task.stains.empty()), stains_(std::max(std::ssize(task.stains), 1Z)),
          centres_(register_buffer("centres", at::zeros({stains_ * task.featureWidth}))),
          factors_(register_buffer("factors", at::ones_like(centres_))),
          classifier_(add<Linear>("classifier", centres_.size(0), std::ssize(task.classes))) {}

    Output forward(const Batch& batch, const Pass& /*pass*/) override {
        return {.logits = classifier_->forward(standardised(stainMeans(batch)))};
    }

    /// The validation cases choose the penalty.
    bool solve(const CaseSource& trainingCases, const CaseSource& validationCases) override {
        Table training = tabulate(trainingCases);
        Table validation = tabulate(validationCases);
        const at::Tensor centres = training.rows.nanmean(0).nan_to_num();
        const at::Tensor variances = (training.rows - centres).nan_to_num().square().mean(0);
        centres_.copy_(centres);
        factors_.copy_(
            at::where(variances > 1e-10 * centres.square() + 1e-30, variances.rsqrt(), 0));
        for (Table* table : {&training, &validation})
            table->rows = standardised(table->rows);

        const at::Tensor weight = at::zeros_like(classifier_->weight, at::kDouble).requires_grad_();
        const at::Tensor bias = at::zeros_like(classifier_->bias, at::kDouble).requires_grad_();
        double best = std::numeric_limits<double>::infinity();
        for (int halfDecades = -8; halfDecades <= 2; ++halfDecades) {
            minimise(training, std::pow(10, halfDecades / 2.0), weight, bias);
            if (const auto loss = balancedLoss(validation, weight, bias).item<double>();
                loss < best) {
                best = loss;
                classifier_->weight.detach().copy_(weight.detach());
                classifier_->bias.detach().copy_(bias.detach());
            }
        }
        return true;
    }

private:
    /// Cases × (stains · features), NaN where a case lacks the stain. Unknown stains are left out.
    [[nodiscard]] at::Tensor stainMeans(const Batch& batch) const {
        const auto slots = static_cast<std::int32_t>(stains_ + 1);
        std::vector<std::int32_t> keys;
        for (std::size_t node = 0; node < batch.caseOfNode.size(); ++node)
            keys.push_back(batch.caseOfNode[node] * slots +
                           (knowsStains_ ? std::min(batch.stainOfNode[node], slots - 1) : 0));
        const at::Tensor& x = batch.features;
        const Groups groups(keys, x.device());
        return x
            .new_full({std::ssize(batch.nodeCounts) * slots, x.size(1)},
                      std::numeric_limits<float>::quiet_NaN())
            .index_copy(0, toTensor(groups.keys(), x.device()).to(at::kLong), groups.mean(x))
            .unflatten(0, {-1, slots})
            .slice(1, 0, stains_)
            .flatten(1);
    }

    /// A missing stain counts as the training cases' mean.
    [[nodiscard]] at::Tensor standardised(const at::Tensor& means) const {
        return (means - centres_).nan_to_num() * factors_;
    }

    [[nodiscard]] Table tabulate(const CaseSource& cases) const {
        std::vector<at::Tensor> rows;
        std::vector<std::int64_t> labels;
        cases([&](const Batch& batch, const std::vector<int>& batchLabels) {
            rows.push_back(stainMeans(batch).to(at::kDouble));
            labels.insert(labels.end(), batchLabels.begin(), batchLabels.end());
        });
        return {at::cat(rows), toTensor(labels, centres_.device())};
    }

    bool knowsStains_;
    std::int64_t stains_;
    at::Tensor centres_;
    at::Tensor factors_;
    std::shared_ptr<Linear> classifier_;
};

} // namespace

std::shared_ptr<Network> makeLogisticRegression(const Settings& /*settings*/, const Task& task) {
    return std::make_shared<LogisticRegression>(task);
}

} // namespace stainscope::nn
