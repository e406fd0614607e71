#pragma once

#include "core/nn/settings.h"

#include <nlohmann/json.hpp>

#include <string>

namespace stainscope::test {

/// The settings that JSON such as `{"preset": "published", "width": 64}` describes: a preset's,
/// with the other members changed.
inline nn::Settings settingsVariant(const std::string& text) {
    const auto changes = nlohmann::json::parse(text);
    nlohmann::json settings = nn::presetSettings(changes.value("architecture", "bioxcpath"),
                                                 changes.value("preset", "default"));
    settings.merge_patch(changes);
    return settings;
}

} // namespace stainscope::test
