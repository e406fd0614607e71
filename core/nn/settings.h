#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace stainscope::nn {

enum class EdgeChoice { Both, Feature, Region, None };

struct GraphSettings {
    /// A node counts as one of its own, so for K-MIL this is K = J + 1.
    int neighbours = 7;
    EdgeChoice edges = EdgeChoice::Both;
    /// Whether region edges between slides follow the alignment, or raw positions on the glass.
    bool aligned = true;
    /// The steps of the random-walk encoding. 0 leaves it out.
    int walkLength = 20;
    /// Above so many patches, neighbours and the walk encoding are approximate. Not stored.
    int exactUpTo = 8000;
};

/// For the architectures that learn from the pixels around nuclei. The values are the paper's.
struct NucleusSettings {
    /// The square around a nucleus, in pixels of `mpp` micrometres.
    int side = 27;
    double mpp = 0.55;
    /// A larger case is judged by fields that are spread over its tissue.
    int maxPerCase = 50'000;
    /// A training step sees at most so many of a case's nuclei, in clumps of neighbours.
    int perStep = 50'000;
    /// The network sees centred optical densities, rather than colours from 0 to 1.
    bool opticalDensity = false;
    /// By how much training varies the strength of a case's dyes.
    double stainJitter = 0;
    /// Multiplies K-MIL's scores, which lie within ±1, before their softmax.
    double sharpness = 1;
    /// The Siamese net learns that nuclei within so many pixels are alike.
    double pairRadius = 20;
    int siameseEpochs = 5;
    /// Adam with an L2 penalty, rather than AdamW.
    bool plainAdam = true;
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
enum class Selection { Accuracy, Loss, Last };

/// All that determines a network and its training, besides the data. The values here are the
/// `default` preset's.
struct Settings {
    std::string architecture = "bioxcpath";
    std::string preset = "default";
    GraphSettings graph;
    NucleusSettings nuclei;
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

/// Those on patch features, then those on nuclei.
std::vector<Choice> architectures();
/// Whether it learns from the pixels around nuclei, and so needs no encoder.
bool usesNuclei(const std::string& architecture);

/// `default`, the paper's settings, and BioX-CPath's ablations.
std::vector<Choice> presets(const std::string& architecture = "bioxcpath");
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
