#include "core/nn/settings.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace stainscope::nn {

// NOLINTBEGIN: the macros' code is not ours.
NLOHMANN_JSON_SERIALIZE_ENUM(EdgeChoice, {{EdgeChoice::Both, "both"},
                                          {EdgeChoice::Feature, "feature"},
                                          {EdgeChoice::Region, "region"},
                                          {EdgeChoice::None, "none"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Gate, {{Gate::Signed, "signed"}, {Gate::Positive, "positive"}})
NLOHMANN_JSON_SERIALIZE_ENUM(LayerTokens, {{LayerTokens::None, "none"},
                                           {LayerTokens::One, "one"},
                                           {LayerTokens::PerLayer, "per-layer"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Selection, {{Selection::Accuracy, "accuracy"},
                                         {Selection::Loss, "loss"},
                                         {Selection::Last, "last"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GraphSettings, neighbours, edges, aligned,
                                                walkLength)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NucleusSettings, side, mpp, maxPerCase, perStep,
                                                opticalDensity, stainJitter, sharpness, pairRadius,
                                                siameseEpochs, plainAdam)
// NOLINTEND

namespace {

void forEachSetting(auto& settings, const auto& visit) {
    visit("architecture", settings.architecture);
    visit("preset", settings.preset);
    visit("graph", settings.graph);
    if (usesNuclei(settings.architecture))
        visit("nuclei", settings.nuclei);
    visit("standardise", settings.standardise);
    visit("width", settings.width);
    visit("layers", settings.layers);
    visit("heads", settings.heads);
    visit("poolingRatio", settings.poolingRatio);
    visit("stainIdentity", settings.stainIdentity);
    visit("gate", settings.gate);
    visit("stainAwareReadout", settings.stainAwareReadout);
    visit("layerTokens", settings.layerTokens);
    visit("dropout", settings.dropout);
    visit("featureNoise", settings.featureNoise);
    visit("rankingNoise", settings.rankingNoise);
    visit("patchDropout", settings.patchDropout);
    visit("casesPerStep", settings.casesPerStep);
    visit("learningRate", settings.learningRate);
    visit("weightDecay", settings.weightDecay);
    visit("averagedEpochs", settings.averagedEpochs);
    visit("selection", settings.selection);
    visit("maxEpochs", settings.maxEpochs);
    visit("patience", settings.patience);
    visit("seed", settings.seed);
}

void checkRange(std::string_view name, double value, double least, double most) {
    const bool inRange = value >= least && value <= most;
    if (!inRange)
        throw Error("The {} must be between {} and {}, not {}.", name, least, most, value);
}

void checkNucleusSettings(const NucleusSettings& nuclei, int neighbours) {
    checkRange("side of a nucleus's square", nuclei.side, 11, 64);
    checkRange("µm/px of a nucleus's square", nuclei.mpp, 0.1, 4);
    // So that neither a case's pixels nor its edges pass about 1.5 GB.
    checkRange(
        "number of nuclei from a case", nuclei.maxPerCase, 1,
        std::min({500'000, 512'000'000 / (nuclei.side * nuclei.side), 20'000'000 / neighbours}));
    checkRange("number of nuclei a step", nuclei.perStep, 1, 500'000);
    checkRange("stain jitter", nuclei.stainJitter, 0, 1);
    checkRange("sharpness", nuclei.sharpness, 0, 30);
    checkRange("radius of the Siamese pairs", nuclei.pairRadius, 1, 1000);
    checkRange("number of Siamese epochs", nuclei.siameseEpochs, 1, 1000);
}

} // namespace

void checkSettings(const Settings& settings) {
    checkRange("number of neighbours", settings.graph.neighbours, 1, 256);
    checkNucleusSettings(settings.nuclei, settings.graph.neighbours);
    checkRange("walk length", settings.graph.walkLength, 0, 64);
    checkRange("width", settings.width, 0, 1024);
    checkRange("number of layers", settings.layers, 1, 8);
    checkRange("number of heads", settings.heads, 1, 16);
    checkRange("pooling ratio", settings.poolingRatio, 0.01, 1);
    checkRange("dropout", settings.dropout, 0, 0.95);
    checkRange("feature noise", settings.featureNoise, 0, 10);
    checkRange("ranking noise", settings.rankingNoise, 0, 10);
    checkRange("patch dropout", settings.patchDropout, 0, 0.95);
    checkRange("number of cases a step", settings.casesPerStep, 1, 1024);
    checkRange("learning rate", settings.learningRate, 0, 1);
    checkRange("weight decay", settings.weightDecay, 0, 100);
    checkRange("number of averaged epochs", settings.averagedEpochs, 0, 100);
    checkRange("number of epochs", settings.maxEpochs, 1, 10'000);
    checkRange("patience", settings.patience, 1, 10'000);
}

void to_json(nlohmann::json& json, const Settings& settings) {
    forEachSetting(settings, [&](const char* name, const auto& value) { json[name] = value; });
}

void from_json(const nlohmann::json& json, Settings& settings) try {
    settings = {};
    forEachSetting(settings,
                   [&](const char* name, auto& value) { value = json.value(name, value); });
    checkSettings(settings);
    // Whatever does not survive the round trip would silently give another network.
    for (const auto& change : nlohmann::json::diff(json, settings))
        if (change.at("op") != "add")
            throw Error("This version of Stainscope does not understand the model's setting {}.",
                        change.at("path").get<std::string>().substr(1));
} catch (const nlohmann::json::exception&) {
    throw Error("The model's settings are damaged.");
}

} // namespace stainscope::nn
