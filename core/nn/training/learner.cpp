#include "core/nn/training/learner.h"

#include "core/nn/layers/pooling.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <format>

namespace stainscope::nn {
namespace {

Batch withPatchDropout(const Batch& batch, double share, Random& random) {
    if (share == 0)
        return batch;
    const at::Tensor luck = random.uniform(at::empty({batch.graph.nodeCount()}), 1);
    return subset(batch, highestScoring(luck, batch.caseOfNode, 1 - share));
}

} // namespace

Learner::Learner(const Settings& settings, const Task& task, at::Device device,
                 const FeatureMoments& moments, std::size_t stepsPerEpoch, Random& random)
    : settings_(settings), model_(settings, task, device),
      averagedSteps_(settings.averagedEpochs * static_cast<double>(stepsPerEpoch)),
      parameters_(model_.network->parameters()),
      steps_(at::zeros({}, at::dtype(at::kFloat).device(device))) {
    model_.network->initialise(random);
    model_.network->expectCasesOf(moments.patchesPerCase());
    if (model_.standardiser)
        model_.standardiser->fit(moments);
    for (const at::Tensor& parameter : parameters_) {
        firstMoments_.push_back(at::zeros_like(parameter));
        secondMoments_.push_back(at::zeros_like(parameter));
    }
    if (averagedSteps_ > 1) {
        averaged_.emplace(settings, task, device);
        averaged_->adopt(model_.state());
        averages_ = averaged_->network->parameters();
        for (const at::Tensor& average : averages_)
            average.set_data(average.detach().clone());
    }
}

double Learner::accumulate(const Batch& batch, const std::vector<int>& labels,
                           std::size_t casesInStep, Random& random) {
    const at::AutoGradMode recording(true);
    const Pass pass{&random, toTensor(labels).to(steps_.device(), at::kLong)};
    Batch input = model_.standardised(withPatchDropout(batch, settings_.patchDropout, random));
    input.features = pass.withNoise(input.features, settings_.featureNoise);
    model_.network->train();
    const Output output = model_.network->forward(input, pass);

    const auto cases = static_cast<double>(labels.size());
    const at::Tensor crossEntropy = at::cross_entropy_loss(output.logits, pass.labels);
    const at::Tensor loss =
        output.auxiliaryLoss.defined() ? crossEntropy + output.auxiliaryLoss : crossEntropy;
    (loss * (cases / static_cast<double>(casesInStep))).backward();
    return crossEntropy.item<double>() * cases;
}

void Learner::step() {
    const at::NoGradGuard notRecording;
    std::vector<at::Tensor> gradients;
    for (at::Tensor& parameter : parameters_) {
        const at::Tensor gradient = std::exchange(parameter.mutable_grad(), {});
        gradients.push_back(gradient.defined() ? gradient : at::zeros_like(parameter));
    }
    steps_ += 1;
    at::_fused_adamw_(parameters_, gradients, firstMoments_, secondMoments_, {},
                      std::vector(parameters_.size(), steps_), settings_.learningRate, 0.9, 0.98,
                      settings_.weightDecay, 1e-9, false, false);
    if (averaged_)
        at::_foreach_lerp_(averages_, parameters_,
                           1 / std::min(steps_.item<double>(), averagedSteps_));
}

StateDict Learner::state() const {
    StateDict all = model_.state();
    all.tensors["steps"] = steps_;
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        all.tensors[std::format("firstMoment{}", index)] = firstMoments_[index];
        all.tensors[std::format("secondMoment{}", index)] = secondMoments_[index];
        if (averaged_)
            all.tensors[std::format("average{}", index)] = averages_[index];
    }
    return all;
}

} // namespace stainscope::nn
