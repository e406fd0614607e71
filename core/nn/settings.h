#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace stainscope::nn {

enum class EdgeChoice { Both, Feature, Region, None };

struct GraphSettings {
    int neighbours = 7;
    EdgeChoice edges = EdgeChoice::Both;
    /// Whether region edges between slides follow the alignment, or raw positions on the glass.
    bool aligned = true;
    /// The steps of the random-walk encoding. 0 leaves it out.
    int walkLength = 20;
};

/// What a block makes of a node's raw score.
enum class Gate {
    /// raw ÷ (1 + |raw|), from the sum over the node's neighbours.
    Signed,
    /// The logistic function, from their mean.
    Positive,
};

/// What the self-attention in BioX-CPath's head runs over.
enum class LayerTokens { None, One, PerLayer };

/// What picks the epoch whose weights are kept.
enum class Selection { Accuracy, Loss };

/// All that determines a network and its training, besides the data. The values here are the
/// `default` preset's.
struct Settings {
    std::string architecture = "bioxcpath";
    std::string preset = "default";
    GraphSettings graph;
    /// Scales each feature by its mean and spread in the training cases of the same stain.
    bool standardise = true;
    /// 0 suits it to the cohort.
    int width = 0;
    int layers = 4;
    int heads = 2;
    double poolingRatio = 0.7;
    /// Gives each stain its own projection of the features, and carries a patch's own state past
    /// each convolution.
    bool stainIdentity = true;
    Gate gate = Gate::Positive;
    bool stainAwareReadout = true;
    LayerTokens layerTokens = LayerTokens::PerLayer;
    double dropout = 0.2;
    /// The spread of the noise that training adds to the features, and to the scores it ranks.
    double featureNoise = 0.7;
    double rankingNoise = 0.3;
    /// The share of a case's patches that each training step leaves out.
    double patchDropout = 0.3;

    int casesPerStep = 8;
    double learningRate = 1e-3;
    double weightDecay = 0.01;
    /// The weights that are validated and kept are a running mean over about this many epochs.
    double averagedEpochs = 3;
    Selection selection = Selection::Loss;
    int maxEpochs = 200;
    /// Training stops after this many epochs without a gain.
    int patience = 15;
    std::uint64_t seed = 0;
};

/// Throws an Error that names a setting which is out of range.
void checkSettings(const Settings& settings);

void to_json(nlohmann::json& json, const Settings& settings);
/// Throws an Error for values out of range: settings come in bundles from strangers.
void from_json(const nlohmann::json& json, Settings& settings);

struct Choice {
    std::string name;
    std::string title;
};

std::vector<Choice> architectures();
/// `default`, the paper's settings, and the ablations.
std::vector<Choice> presets();
/// The presets that leave parts out of `default`, beginning with the rows of the paper's tables.
std::vector<Choice> ablations();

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
