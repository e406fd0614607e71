#include "core/base/error.h"
#include "core/nn/models/architectures.h"
#include "core/nn/settings.h"

#include <algorithm>
#include <array>
#include <span>

namespace stainscope::nn {
namespace {

struct Preset {
    const char* name;
    const char* title;
    void (*apply)(Settings&);
    bool isAblation = false;
};

void asPublished(Settings& settings) {
    settings = {.graph = {.aligned = false},
                .standardise = false,
                .width = 512,
                .heads = 2,
                .poolingRatio = 0.7,
                .stainIdentity = false,
                .gate = Gate::Signed,
                .layerTokens = LayerTokens::One,
                .dropout = 0.2,
                .featureNoise = 0,
                .rankingNoise = 0,
                .patchDropout = 0,
                .casesPerStep = 1,
                .learningRate = 1e-4,
                .weightDecay = 0.01,
                .averagedEpochs = 0,
                .selection = Selection::Accuracy,
                .maxEpochs = 200,
                .patience = 15};
}

void forSjogren(Settings& settings) {
    asPublished(settings);
    settings.heads = 4;
    settings.poolingRatio = 0.5;
}

template <bool Mhsa, bool Walk, bool Saap>
void keepOnly(Settings& settings) {
    if (!Mhsa)
        settings.layerTokens = LayerTokens::None;
    if (!Walk)
        settings.graph.walkLength = 0;
    settings.stainAwareReadout = Saap;
}

constexpr auto allPresets = std::to_array<Preset>({
    {"default", "Default", keepOnly<true, true, true>},
    {"published", "As published", asPublished},
    {"ra", "As published for rheumatoid arthritis", asPublished},
    {"sjogren", "As published for Sjögren's disease", forSjogren},
    {"baseline", "Baseline", keepOnly<false, false, false>, true},
    {"baseline-mhsa", "Baseline + MHSA", keepOnly<true, false, false>, true},
    {"no-saap", "Baseline + MHSA + RW (without SAAP)", keepOnly<true, true, false>, true},
    {"no-mhsa", "Without MHSA", keepOnly<false, true, true>, true},
    {"no-walk", "Without RW", keepOnly<true, false, true>, true},
});

void nucleiAsPublished(Settings& settings) {
    settings = {.graph = {.neighbours = 3, .edges = EdgeChoice::Region, .walkLength = 0},
                .standardise = false,
                .width = 512,
                .dropout = 0.5,
                .featureNoise = 0,
                .rankingNoise = 0,
                .patchDropout = 0,
                .casesPerStep = 1,
                .learningRate = 1e-4,
                .weightDecay = 1e-4,
                .averagedEpochs = 0,
                .maxEpochs = 100,
                .patience = 20};
}

void nucleiForUcsb(Settings& settings) {
    nucleiAsPublished(settings);
    settings.graph.neighbours = 6;
    settings.nuclei.side = 32;
    settings.nuclei.mpp = 0.5;
    settings.nuclei.pairRadius = 25;
}

/// The validation sets of small cohorts are too small to choose an epoch on, so it keeps the last.
void nucleiByDefault(Settings& settings) {
    nucleiAsPublished(settings);
    settings.nuclei.perStep = 96;
    settings.nuclei.opticalDensity = true;
    settings.nuclei.stainJitter = 0.25;
    settings.nuclei.sharpness = 3;
    settings.nuclei.plainAdam = false;
    settings.dropout = 0.2;
    settings.casesPerStep = 4;
    settings.learningRate = 1e-3;
    settings.weightDecay = 0.01;
    settings.averagedEpochs = 3;
    settings.selection = Selection::Last;
    settings.maxEpochs = 50;
    settings.patience = 50;
}

constexpr auto nucleusPresets = std::to_array<Preset>({
    {"default", "Default", nucleiByDefault},
    {"published", "As published", nucleiAsPublished},
    {"colon", "As published for colon cancer", nucleiAsPublished},
    {"ucsb", "As published for breast cancer", nucleiForUcsb},
});

std::span<const Preset> presetsOf(const std::string& architecture) {
    if (usesNuclei(architecture))
        return nucleusPresets;
    return allPresets;
}

} // namespace

std::vector<Choice> presets(const std::string& architecture) {
    std::vector<Choice> choices;
    for (const Preset& preset : presetsOf(architecture))
        choices.push_back({preset.name, preset.title});
    return choices;
}

std::vector<Choice> ablations() {
    std::vector<Choice> choices;
    for (const Preset& preset : allPresets)
        if (preset.isAblation)
            choices.push_back({preset.name, preset.title});
    return choices;
}

Settings presetSettings(const std::string& architecture, const std::string& preset) {
    const Architecture design = findArchitecture(architecture);
    const auto known = presetsOf(architecture);
    const auto found = std::ranges::find(known, preset, &Preset::name);
    if (found == known.end())
        throw Error("There is no preset \"{}\" for {}. Choose {}.", preset, design.title,
                    listOfNames(presets(architecture)));
    if (found->isAblation && architecture != Settings().architecture)
        throw Error("The preset \"{}\" leaves out a part of BioX-CPath that {} does not have.",
                    preset, design.title);
    Settings settings;
    found->apply(settings);
    settings.architecture = architecture;
    settings.preset = preset;
    if (design.adjust)
        design.adjust(settings);
    return settings;
}

} // namespace stainscope::nn
