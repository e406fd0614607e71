#include "core/nn/ensemble.h"

#include "core/base/error.h"
#include "core/nn/explain/contribution.h"
#include "core/nn/explain/layer_figures.h"
#include "core/nn/models/fold_model.h"
#include "core/nn/nuclei/nucleus_graph.h"
#include "core/nn/tensors.h"

#include <cmath>
#include <numeric>

namespace stainscope::nn {
namespace {

/// How much of the time goes to building the graph.
constexpr double graphShare = 0.5;

using Folds = std::vector<const FoldModel*>;

std::vector<float> probabilitiesOf(const at::Tensor& logits) {
    auto probabilities = toVector<float>(logits.softmax(1));
    if (std::ranges::any_of(probabilities, [](float p) { return std::isnan(p); }))
        throw Error("The model gives NaN for this case, so it has no verdict.");
    return probabilities;
}

std::vector<float> attentionOf(const Output& output) {
    return output.attention.defined() ? toVector<float>(output.attention) : std::vector<float>();
}

Prediction classify(const Folds& folds, const Batch& batch, const Progress& progress,
                    const Pass& pass = {}) {
    Prediction prediction;
    std::vector<std::vector<float>> attention;
    for (const FoldModel* fold : folds) {
        progress.step(prediction.byFold.size(), folds.size()).report(0);
        const Output output = fold->network->forward(fold->standardised(batch), pass);
        prediction.byFold.push_back(probabilitiesOf(fold->calibration.apply(output.logits)));
        attention.push_back(pass.explain ? attentionOf(output) : std::vector<float>());
    }
    prediction.attention = meanOverFolds(attention, Absent::Zero);
    prediction.probabilities = meanOverFolds(prediction.byFold, Absent::Zero);
    return prediction;
}

int likeliest(const std::vector<float>& probabilities) {
    return static_cast<int>(std::ranges::max_element(probabilities) - probabilities.begin());
}

std::vector<Edge> listOf(const CaseEdges& edges) {
    const auto sources = elementsOf<const std::int32_t>(edges.graph.sources);
    const auto targets = toVector<std::int32_t>(edges.graph.targets());
    const auto types = elementsOf<const std::uint8_t>(edges.types);
    std::vector<Edge> list(sources.size());
    for (std::size_t edge = 0; edge < list.size(); ++edge)
        list[edge] = {sources[edge], targets[edge], static_cast<EdgeType>(types[edge])};
    return list;
}

/// Fills in all that the folds have to say. The stains, edges and contribution class are there.
void addFolds(Explanation& whole, const Folds& folds, const Batch& batch,
              const Progress& progress) {
    std::vector<std::vector<float>> probabilities;
    std::vector<std::vector<float>> attention;
    std::vector<std::vector<float>> contribution;
    std::vector<std::vector<LayerExplanation>> foldsByLayer;
    for (const FoldModel* model : folds) {
        progress.step(whole.folds.size(), folds.size()).report(0);
        const auto [output, byNode] =
            explainWithContribution(*model, batch, whole.contributionClass);
        FoldExplanation& fold = whole.folds.emplace_back(probabilitiesOf(output.logits));
        probabilities.push_back(fold.probabilities);
        contribution.push_back(toVector<float>(byNode));
        attention.push_back(attentionOf(output));
        if (output.edgeCoefficients.defined()) {
            LayerGraph& only = fold.layers.emplace_back();
            only.attention = toVector<float>(output.edgeCoefficients);
            only.edges.resize(only.attention.size());
            std::ranges::iota(only.edges, 0);
        }
        foldsByLayer.resize(output.blocks.size());
        for (std::int64_t layer = 0; layer < std::ssize(output.blocks); ++layer) {
            const BlockTrace& block = output.blocks[layer];
            fold.layers.push_back(layerGraph(block));
            foldsByLayer[layer].push_back(layerFigures(block, fold.layers.back(), whole));
            if (output.layerImportance.defined())
                foldsByLayer[layer].back().importance = output.layerImportance[layer].item<float>();
        }
    }
    whole.probabilities = meanOverFolds(probabilities, Absent::Zero);
    whole.attention = meanOverFolds(attention, Absent::Zero);
    whole.contribution = meanOverFolds(contribution, Absent::Zero);
    for (const auto& layer : foldsByLayer)
        whole.layers.push_back(meanOverFolds(layer));
}

} // namespace

struct Ensemble::Networks {
    Settings settings;
    Task task;
    at::Device device;
    std::vector<FoldModel> models;

    [[nodiscard]] Folds choose(std::span<const int> numbers) const {
        Folds folds;
        for (const int number : numbers) {
            if (number < 0 || number >= std::ssize(models))
                throw Error("The model has {} folds, so there is no fold {}.", models.size(),
                            number + 1LL);
            folds.push_back(&models[number]);
        }
        if (numbers.empty())
            for (const FoldModel& model : models)
                folds.push_back(&model);
        return folds;
    }

    [[nodiscard]] CaseGraph graphOf(const CaseFeatures& features, const Progress& progress) const {
        if (usesNuclei(settings.architecture))
            return nucleusGraph(features, settings, task);
        CaseNodes nodes = gatherNodes(features, task.featureWidth);
        CaseEdges edges =
            linkNodes(features, nodes, settings.graph, device, progress.slice(0, graphShare));
        return {.nodes = std::move(nodes), .edges = std::move(edges)};
    }
};

Ensemble::Ensemble(const EnsembleWeights& weights, const Device& device)
    : networks_(std::make_unique<Networks>(weights.settings, weights.task, at::Device(device.id))) {
    if (weights.folds.empty())
        throw Error("The model has no weights.");
    for (const std::string& bytes : weights.folds) {
        FoldModel& model =
            networks_->models.emplace_back(weights.settings, weights.task, networks_->device);
        model.adopt(fromSafetensors(bytes));
        model.network->eval();
        for (const auto& [name, tensor] : model.state().tensors)
            tensor.requires_grad_(false);
    }
}

Ensemble::~Ensemble() = default;

Prediction Ensemble::predict(const CaseFeatures& features, std::span<const int> folds,
                             const Progress& progress) {
    const Folds chosen = networks_->choose(folds);
    const CaseGraph graph = networks_->graphOf(features, progress);
    return classify(chosen, makeBatch({&graph, 1}, networks_->task, networks_->device),
                    progress.slice(graphShare, 1));
}

Prediction Ensemble::predictWithAttention(const CaseFeatures& features,
                                          std::span<const int> folds) {
    const Folds chosen = networks_->choose(folds);
    const CaseGraph graph = networks_->graphOf(features, {});
    return classify(chosen, makeBatch({&graph, 1}, networks_->task, networks_->device), {},
                    {.explain = true});
}

Explanation Ensemble::explain(const CaseFeatures& features, std::span<const int> folds,
                              const Progress& progress) {
    const Folds chosen = networks_->choose(folds);
    const CaseGraph graph = networks_->graphOf(features, progress);
    const Batch batch = makeBatch({&graph, 1}, networks_->task, networks_->device);

    Explanation whole{.classes = networks_->task.classes,
                      .stains = graph.nodes.stains,
                      .nodeStain = graph.nodes.stainOfNode,
                      .contributionClass = 1,
                      .edges = listOf(graph.edges),
                      .ofNuclei = batch.pixels.defined()};
    if (whole.classes.size() > 2)
        whole.contributionClass = likeliest(
            classify(chosen, batch, progress.slice(graphShare, graphShare)).probabilities);
    addFolds(whole, chosen, batch, progress.slice(graphShare, 1));
    whole.predictedClass = likeliest(whole.probabilities);
    if (whole.folds.front().layers.empty())
        whole.edges.clear();
    return whole;
}

} // namespace stainscope::nn
