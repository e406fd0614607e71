#include "core/pipeline/measures.h"

#include "core/stats/summary.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

constexpr double missing = SampleSummary::unknown;

double valueIn(const LayerExplanation& layer, const std::vector<std::string>& stains,
               Measure measure, const Subject& subject) {
    const auto indexOf = [&](const std::string& stain) -> std::size_t {
        return std::ranges::find(stains, stain) - stains.begin();
    };
    const auto at = [](const std::vector<float>& values, std::size_t index) {
        return index < values.size() ? values[index] : missing;
    };
    const std::size_t stain = indexOf(subject.name);
    const std::size_t partner = indexOf(subject.partner);
    // A stain that pooling dropped whole got no attention. To pass over it would flatter the stain.
    const auto share = [&](const std::vector<float>& values) {
        return stain < values.size() && std::isnan(values[stain]) ? 0 : at(values, stain);
    };

    switch (measure) {
    case Measure::StainAttention:
        return share(layer.stainAttention);
    case Measure::StainAttentionPerShare:
        return share(layer.stainAttentionPerShare);
    case Measure::StainEntropy:
        return at(layer.stainEntropy, stain);
    case Measure::StainEvenness:
        return at(layer.stainEvenness, stain);
    case Measure::StainInteraction:
        return partner < stains.size() ? at(layer.stainInteraction, stain * stains.size() + partner)
                                       : missing;
    case Measure::LayerImportance:
        return layer.importance;
    case Measure::EdgeTypeImportance:
        return std::ranges::max(layer.edgeTypeImportance) > 0
                   ? layer.edgeTypeImportance.at(subject.index)
                   : missing;
    case Measure::NucleusFocus:
    case Measure::NucleusCount:
        return missing;
    }
    std::unreachable();
}

NucleusSpread spreadOf(const Explanation& explanation, int stain) {
    std::vector<double> held;
    for (const auto& [weight, own] : std::views::zip(explanation.attention, explanation.nodeStain))
        if (own == stain)
            held.push_back(weight);
    std::ranges::sort(held, std::greater());
    NucleusSpread spread{.count = held.size()};
    held.insert(held.begin(), 0);
    std::partial_sum(held.begin(), held.end(), held.begin());
    for (std::size_t step = 0; step <= NucleusSpread::steps; ++step) {
        const std::size_t whole = step * spread.count / NucleusSpread::steps;
        const double part =
            1. * (step * spread.count % NucleusSpread::steps) / NucleusSpread::steps;
        spread.held.at(step) = static_cast<float>(
            std::lerp(held[whole], held[std::min(whole + 1, spread.count)], part) / held.back());
    }
    return spread;
}

} // namespace

std::string_view measureKey(Measure measure) {
    constexpr std::array keys{
        "stain_attention",      "stain_attention_per_share", "stain_entropy",
        "stain_evenness",       "stain_interaction",         "layer_importance",
        "edge_type_importance", "attention_on_top_tenth",    "nuclei"};
    return keys.at(std::to_underlying(measure));
}

bool isByLayer(Measure measure) {
    return measure != Measure::LayerImportance && measure != Measure::NucleusFocus &&
           measure != Measure::NucleusCount;
}

std::vector<Subject> subjectsOf(Measure measure, const std::vector<std::string>& stains,
                                std::size_t layerCount) {
    if (measure == Measure::EdgeTypeImportance)
        return {{"region", "", 0}, {"feature", "", 1}, {"both", "", 2}};

    std::vector<Subject> subjects;
    if (measure == Measure::LayerImportance) {
        for (std::size_t layer = 0; layer < layerCount; ++layer)
            subjects.push_back({std::to_string(layer + 1), "", layer});
        return subjects;
    }
    for (std::size_t stain = 0; stain < stains.size(); ++stain) {
        if (measure != Measure::StainInteraction)
            subjects.push_back({stains[stain], "", stain});
        else
            for (std::size_t partner = stain; partner < stains.size(); ++partner)
                subjects.push_back({stains[stain], stains[partner], stain});
    }
    return subjects;
}

CaseMeasures CaseMeasures::of(const Explanation& explanation) {
    CaseMeasures measures{explanation.stains, explanation.layers};
    for (LayerExplanation& layer : measures.layers)
        layer.score = std::vector<float>();
    for (int stain = 0; explanation.ofNuclei && stain < std::ssize(explanation.stains); ++stain)
        measures.nuclei.push_back(spreadOf(explanation, stain));
    return measures;
}

double CaseMeasures::value(Measure measure, const Subject& subject, LayerChoice layer) const {
    if (measure == Measure::NucleusFocus || measure == Measure::NucleusCount) {
        const std::size_t stain = std::ranges::find(stains, subject.name) - stains.begin();
        if (stain >= nuclei.size())
            return missing;
        return measure == Measure::NucleusCount ? static_cast<double>(nuclei[stain].count)
                                                : nuclei[stain].held[NucleusSpread::steps / 10];
    }
    if (measure == Measure::LayerImportance) {
        // A model that does not weigh its layers leaves them all at zero.
        if (std::ranges::none_of(layers, [](const auto& one) { return one.importance > 0; }))
            return missing;
        layer = subject.index;
    }
    if (layer)
        return *layer < layers.size() ? valueIn(layers[*layer], stains, measure, subject) : missing;

    std::vector<double> values;
    for (const LayerExplanation& one : layers)
        values.push_back(valueIn(one, stains, measure, subject));
    return summarise(values).mean;
}

bool CaseMeasures::has(Measure measure) const {
    return std::ranges::any_of(
        subjectsOf(measure, stains, layers.size()),
        [&](const auto& subject) { return std::isfinite(value(measure, subject, {})); });
}

} // namespace stainscope
