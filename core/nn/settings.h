#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace stainscope::nn {

enum class EdgeChoice { Both, Feature, Region };

struct GraphSettings {
    int neighbours = 7;
    EdgeChoice edges = EdgeChoice::Both;
    /// Whether region edges between slides follow the alignment, or raw positions on the glass.
    bool aligned = true;
};

/// All that determines a network and its training, besides the data.
struct Settings {
    std::string architecture = "bioxcpath";
    std::string preset = "default";
    GraphSettings graph;
    /// 0 suits it to the cohort.
    int width = 0;
    int maxEpochs = 200;
    std::uint64_t seed = 0;
};

void to_json(nlohmann::json& json, const Settings& settings);
/// Throws an Error for values out of range: settings come in bundles from strangers.
void from_json(const nlohmann::json& json, Settings& settings);

struct Choice {
    std::string name;
    std::string title;
};

std::vector<Choice> architectures();
std::vector<Choice> presets();

/// Throws an Error that lists the known names.
Settings presetSettings(const std::string& architecture, const std::string& preset);

/// What a network is built for.
struct Task {
    int featureWidth = 0;
    std::vector<std::string> classes;
    /// Empty for a network that does not tell stains apart by name.
    std::vector<std::string> stains;
};

} // namespace stainscope::nn
