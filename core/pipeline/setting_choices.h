#pragma once

#include "core/nn/settings.h"

#include <cstdint>
#include <optional>
#include <string>

namespace stainscope {

/// What a user asks for on top of a preset. What is left empty stays as the preset has it.
struct SettingChoices {
    std::optional<int> width;
    std::optional<int> maxEpochs;
    std::optional<int> neighbours;
    std::optional<nn::EdgeChoice> edges;
    bool unaligned = false;
    std::uint64_t seed = 0;
    /// K-MIL's J: the same as `neighbours`, but without the nucleus itself.
    std::optional<int> context;
    std::optional<int> nucleusSide;
    std::optional<double> nucleusMpp;
    std::optional<int> maxNuclei;
};

/// Throws an Error for an unknown name or a value out of range.
nn::Settings chooseSettings(const std::string& architecture, const std::string& preset,
                            const SettingChoices& choices);

} // namespace stainscope
