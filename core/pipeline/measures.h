#pragma once

#include "core/nn/explanation.h"

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stainscope {

/// The numbers of an explanation that can be compared between cases.
enum class Measure {
    StainAttention,
    StainAttentionPerShare,
    StainEntropy,
    StainEvenness,
    StainInteraction,
    LayerImportance,
    EdgeTypeImportance,
    NucleusFocus,
    NucleusCount,
};

constexpr std::array allMeasures{
    Measure::StainAttention,     Measure::StainAttentionPerShare, Measure::StainEntropy,
    Measure::StainEvenness,      Measure::StainInteraction,       Measure::LayerImportance,
    Measure::EdgeTypeImportance, Measure::NucleusFocus,           Measure::NucleusCount};

/// As in a table's header.
std::string_view measureKey(Measure measure);

/// Whether it has a value for each layer.
bool isByLayer(Measure measure);

/// A layer from 0 or, if empty, the mean of the layers that have a value.
using LayerChoice = std::optional<std::size_t>;

/// What one value is about: a stain, a pair of stains, a layer or an edge type.
struct Subject {
    std::string name;
    /// The second stain of a pair.
    std::string partner = {};
    /// The position of `name` among its kind.
    std::size_t index = 0;
};

/// Each pair of stains comes once.
std::vector<Subject> subjectsOf(Measure measure, const std::vector<std::string>& stains,
                                std::size_t layerCount);

/// How one stain's nuclei share their attention.
struct NucleusSpread {
    static constexpr std::size_t steps = 50;

    std::size_t count = 0;
    /// By step, from none to all: the share that so large a share of them hold, the highest first.
    std::array<float, steps + 1> held{};
};

/// An explanation without its patches and edges: about a kilobyte.
struct CaseMeasures {
    std::vector<std::string> stains;
    /// Without their scores.
    std::vector<LayerExplanation> layers;
    /// By stain, for a model of nuclei.
    std::vector<NucleusSpread> nuclei = {};

    static CaseMeasures of(const Explanation& explanation);

    /// NaN where the case lacks the stain, or the model the measure.
    [[nodiscard]] double value(Measure measure, const Subject& subject, LayerChoice layer) const;
    [[nodiscard]] bool has(Measure measure) const;
};

} // namespace stainscope
