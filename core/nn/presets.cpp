#include "core/base/error.h"
#include "core/nn/models/architectures.h"
#include "core/nn/settings.h"

#include <algorithm>
#include <array>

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

} // namespace

std::vector<Choice> presets(const std::string& /*architecture*/) {
    std::vector<Choice> choices;
    for (const Preset& preset : allPresets)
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
    const auto found = std::ranges::find(allPresets, preset, &Preset::name);
    if (found == allPresets.end())
        throw Error("There is no preset \"{}\". Choose {}.", preset, listOfNames(presets()));
    const Architecture design = findArchitecture(architecture);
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
