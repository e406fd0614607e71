#pragma once

#include "core/nn/settings.h"
#include "core/nn/weights/state_dict.h"

#include <vector>

namespace stainscope::nn {

/// AdamW as in BioX-CPath's paper, or Adam as in K-MIL's.
class Optimiser {
public:
    Optimiser(std::vector<at::Tensor> parameters, const Settings& settings);

    /// Uses the gradients up.
    void step();

    [[nodiscard]] const std::vector<at::Tensor>& parameters() const { return parameters_; }
    [[nodiscard]] double stepsTaken() const { return steps_.item<double>(); }
    /// Its own tensors, not copies.
    void addState(StateDict& state) const;

private:
    double learningRate_;
    double weightDecay_;
    bool isPlain_;
    std::vector<at::Tensor> parameters_;
    std::vector<at::Tensor> firstMoments_;
    std::vector<at::Tensor> secondMoments_;
    at::Tensor steps_;
};

} // namespace stainscope::nn
