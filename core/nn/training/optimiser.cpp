#include "core/nn/training/optimiser.h"

#include <ATen/ATen.h>

#include <format>

namespace stainscope::nn {

Optimiser::Optimiser(std::vector<at::Tensor> parameters, const Settings& settings)
    : learningRate_(settings.learningRate), weightDecay_(settings.weightDecay),
      isPlain_(usesNuclei(settings.architecture) && settings.nuclei.plainAdam),
      parameters_(std::move(parameters)),
      steps_(at::zeros({}, at::dtype(at::kFloat).device(parameters_.front().device()))) {
    for (const at::Tensor& parameter : parameters_) {
        firstMoments_.push_back(at::zeros_like(parameter));
        secondMoments_.push_back(at::zeros_like(parameter));
    }
}

void Optimiser::step() {
    const at::NoGradGuard notRecording;
    std::vector<at::Tensor> gradients;
    for (at::Tensor& parameter : parameters_) {
        const at::Tensor gradient = std::exchange(parameter.mutable_grad(), {});
        gradients.push_back(gradient.defined() ? gradient : at::zeros_like(parameter));
    }
    steps_ += 1;
    const std::vector steps(parameters_.size(), steps_);
    if (isPlain_)
        at::_fused_adam_(parameters_, gradients, firstMoments_, secondMoments_, {}, steps,
                         learningRate_, 0.9, 0.999, weightDecay_, 1e-8, false, false);
    else
        at::_fused_adamw_(parameters_, gradients, firstMoments_, secondMoments_, {}, steps,
                          learningRate_, 0.9, 0.98, weightDecay_, 1e-9, false, false);
}

void Optimiser::addState(StateDict& state) const {
    state.tensors["steps"] = steps_;
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        state.tensors[std::format("firstMoment{}", index)] = firstMoments_[index];
        state.tensors[std::format("secondMoment{}", index)] = secondMoments_[index];
    }
}

} // namespace stainscope::nn
