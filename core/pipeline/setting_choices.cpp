#include "core/pipeline/setting_choices.h"

namespace stainscope {

nn::Settings chooseSettings(const std::string& architecture, const std::string& preset,
                            const SettingChoices& choices) {
    nn::Settings settings = nn::presetSettings(architecture, preset);
    settings.width = choices.width.value_or(settings.width);
    settings.maxEpochs = choices.maxEpochs.value_or(settings.maxEpochs);
    settings.graph.neighbours = choices.neighbours.value_or(settings.graph.neighbours);
    if (settings.graph.edges != nn::EdgeChoice::None)
        settings.graph.edges = choices.edges.value_or(settings.graph.edges);
    settings.graph.aligned = settings.graph.aligned && !choices.unaligned;
    settings.seed = choices.seed;
    nn::checkSettings(settings);
    return settings;
}

} // namespace stainscope
