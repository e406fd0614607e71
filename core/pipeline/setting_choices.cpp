#include "core/pipeline/setting_choices.h"

#include "core/base/error.h"

namespace stainscope {
namespace {

void chooseForNuclei(nn::Settings& settings, const SettingChoices& choices) {
    if (choices.context) {
        if (*choices.context < 0 || *choices.context > 255)
            throw Error("J must be between 0 and 255, not {}.", *choices.context);
        settings.graph.neighbours = *choices.context + 1;
    }
    nn::NucleusSettings& nuclei = settings.nuclei;
    nuclei.side = choices.nucleusSide.value_or(nuclei.side);
    nuclei.mpp = choices.nucleusMpp.value_or(nuclei.mpp);
    nuclei.maxPerCase = choices.maxNuclei.value_or(nuclei.maxPerCase);
}

} // namespace

nn::Settings chooseSettings(const std::string& architecture, const std::string& preset,
                            const SettingChoices& choices) {
    nn::Settings settings = nn::presetSettings(architecture, preset);
    settings.width = choices.width.value_or(settings.width);
    settings.maxEpochs = choices.maxEpochs.value_or(settings.maxEpochs);
    settings.graph.neighbours = choices.neighbours.value_or(settings.graph.neighbours);
    if (nn::usesNuclei(architecture))
        chooseForNuclei(settings, choices);
    else if (settings.graph.edges != nn::EdgeChoice::None)
        settings.graph.edges = choices.edges.value_or(settings.graph.edges);
    settings.graph.aligned = settings.graph.aligned && !choices.unaligned;
    settings.seed = choices.seed;
    nn::checkSettings(settings);
    return settings;
}

} // namespace stainscope
