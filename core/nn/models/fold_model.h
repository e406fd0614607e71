#pragma once

#include "core/nn/models/calibration.h"
#include "core/nn/models/network.h"
#include "core/nn/models/standardiser.h"
#include "core/nn/settings.h"
#include "core/nn/weights/state_dict.h"

#include <memory>
#include <optional>

namespace stainscope::nn {

class Siamese;

/// All that one fold learns: the scale of the features, a network, and its calibration.
struct FoldModel {
    /// Its weights are unset. Throws an Error for settings or a task that no network can have.
    FoldModel(const Settings& settings, const Task& task, at::Device device);

    /// As the network expects it.
    [[nodiscard]] Batch standardised(Batch batch) const;

    /// The model's own tensors, not copies.
    [[nodiscard]] StateDict state() const;
    /// Takes the tensors over. Throws an Error unless they are exactly those that it needs.
    void adopt(const StateDict& stored);

    std::optional<Standardiser> standardiser;
    /// Null unless the architecture weighs its edges with one.
    std::shared_ptr<Siamese> siamese;
    std::shared_ptr<Network> network;
    Calibration calibration;
};

} // namespace stainscope::nn
