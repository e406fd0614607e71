#pragma once

#include "core/nn/ensemble.h"
#include "core/nn/models/authors_layout.h"
#include "core/nn/models/fold_model.h"
#include "core/nn/tensors.h"

#include <torch/torch.h>

#include <format>
#include <limits>

namespace stainscope::nn {

/// Runs one case of tests/vectors and compares all that the authors' program computed for it.
/// Free of Qt, so that it also runs where there is only LibTorch.
class Parity {
public:
    /// `stem` is the path of the two files without their extensions.
    Parity(const std::string& stem, const Device& device)
        : vectors_(readStateDict(stem + ".safetensors")), device_(device.id) {
        const std::vector<std::string> classes{"a", "b", "c"};
        const EnsembleWeights weights =
            importCheckpoint(stem + ".pth", std::stod(vectors_.metadata.at("ratio")),
                             {classes.begin(), classes.begin() + number("classes")});
        const CaseFeatures features = readCase();
        CaseGraph graph{.nodes = gatherNodes(features, features.width)};
        graph.edges = linkNodes(features, graph.nodes, weights.settings.graph, device_);
        compareGraph(graph.edges);

        FoldModel model(weights.settings, weights.task, device_);
        model.adopt(fromSafetensors(weights.folds.front()));
        const Output output = model.network->forward(makeBatch({&graph, 1}, weights.task, device_),
                                                     {.explain = true});
        for (int layer = 0; layer < number("layers"); ++layer)
            compareBlock(layer, output.blocks.at(layer), graph.edges.graph);
        compare("logits", output.logits[0]);
        compareGradients(output.logits, model, readStateDict(stem + ".pth"));
        compareExplanation(Ensemble(weights, device).explain(features));
    }

    /// By name: the largest error as a share of what is allowed, so at most 1 where they agree.
    std::map<std::string, double> errors;

private:
    static constexpr float missing = std::numeric_limits<float>::quiet_NaN();

    [[nodiscard]] int number(const std::string& key) const {
        return std::stoi(vectors_.metadata.at(key));
    }
    [[nodiscard]] const at::Tensor& expected(const std::string& name) const {
        return vectors_.tensors.at(name);
    }
    static std::string inLayer(int layer, std::string_view name) {
        return std::format("layer{}.{}", layer + 1, name);
    }

    void compare(const std::string& name, const at::Tensor& actual, const at::Tensor& wanted) {
        const at::Tensor a = actual.detach().cpu().to(at::kDouble);
        const at::Tensor b = wanted.to(at::kDouble);
        const double allowed =
            1e-7 +
            (wanted.is_floating_point() ? 1e-4 * b.nan_to_num().abs().max().item<double>() : 0);
        errors[name] = a.sizes() == b.sizes() && a.isnan().equal(b.isnan())
                           ? (a - b).nan_to_num().abs().max().item<double>() / allowed
                           : std::numeric_limits<double>::infinity();
    }
    void compare(const std::string& name, const at::Tensor& actual) {
        compare(name, actual, expected(name));
    }

    /// The rows of a tensor, in the rising order of their `keys`.
    [[nodiscard]] at::Tensor sorted(const std::string& name, const at::Tensor& keys) const {
        return expected(name).index({keys.argsort()});
    }
    static at::Tensor edgeKeys(const at::Tensor& sources, const at::Tensor& targets) {
        return targets.to(at::kLong) * 1'000'000 + sources;
    }
    [[nodiscard]] at::Tensor edgeKeys(const std::string& name) const {
        return edgeKeys(expected(name)[0], expected(name)[1]);
    }

    [[nodiscard]] CaseFeatures readCase() const {
        CaseFeatures features{.width = number("features"), .patchMicrons = 112};
        const auto grid = toVector<double>((expected("grid") + 0.5) * features.patchMicrons);
        for (std::int64_t node = 0; node < expected("stain").size(0); ++node) {
            const auto stain = std::to_string(expected("stain")[node].item<int>());
            if (features.slides.empty() || features.slides.back().stain != stain)
                features.slides.push_back({.stain = stain});
            SlideFeatures& slide = features.slides.back();
            std::ranges::copy(toVector<float>(expected("features")[node]),
                              std::back_inserter(slide.values));
            slide.onGlass.push_back({grid[2 * node], grid[2 * node + 1]});
        }
        return features;
    }

    void compareGraph(const CaseEdges& edges) {
        const at::Tensor keys = edgeKeys("edges");
        compare("edges", edgeKeys(edges.graph.sources, edges.graph.targets()), keys.msort());
        compare("edge_type", edges.types, sorted("edge_type", keys));
        compare("rwpe", edges.walk);
    }

    void compareBlock(int layer, const BlockTrace& block, const Graph& graph) {
        const auto compareRows = [&](std::string_view name, const at::Tensor& actual,
                                     const at::Tensor& keys) {
            compare(inLayer(layer, name), actual, sorted(inLayer(layer, name), keys));
        };
        const at::Tensor nodes = expected(inLayer(layer, "input_nodes"));
        compareRows("input_nodes", toTensor(block.nodes), nodes);
        compareRows("conv_output", block.convolved, nodes);
        compareRows("raw_score", block.rawScores, nodes);
        const at::Tensor kept = expected(inLayer(layer, "kept_nodes"));
        compareRows("kept_nodes", toTensor(pick(block.nodes, block.kept)), kept);
        compareRows("kept_score", block.keptScores, kept);
        const at::Tensor edges = edgeKeys(inLayer(layer, "attention_edges"));
        compare(inLayer(layer, "attention_edges"),
                edgeKeys(graph.sources, graph.targets()).index({toTensor(block.edges)}),
                edges.msort());
        compareRows("attention", block.attention, edges);
        compare(inLayer(layer, "readout"), block.readout[0], expected("readout")[layer]);
    }

    void compareGradients(const at::Tensor& logits, const FoldModel& model, StateDict authors) {
        const at::Tensor loss = -logits.log_softmax(1).select(1, number("label"));
        compare("loss", loss);
        loss.backward();
        // The gradients are rearranged as the weights are. `select.weight` only gives its sign.
        for (auto& [name, tensor] : authors.tensors)
            if (name.starts_with("bioxcpath.") && !name.ends_with("select.weight"))
                tensor = expected("grad." + name);
        const StateDict ours = model.state();
        for (const auto& [name, wanted] : fromAuthorsLayout(authors).tensors) {
            if (!name.starts_with("convolution") && !name.starts_with("score"))
                continue;
            // Where we join two of their tensors, each keeps its own tolerance.
            const int parts = name.contains("sides") || name.ends_with("weight") ? 2 : 1;
            for (int part = 0; part < parts; ++part)
                compare(std::format("grad.{}[{}]", name, part),
                        ours.tensors.at(name).grad().chunk(parts)[part], wanted.chunk(parts)[part]);
        }
    }

    void compareExplanation(const Explanation& explanation) {
        const at::Tensor cumulative = at::zeros({std::ssize(explanation.nodeStain)});
        std::vector<float> importance;
        for (int layer = 0; layer < number("layers"); ++layer) {
            const LayerExplanation& figures = explanation.layers.at(layer);
            const auto compareStains = [&](std::string_view name,
                                           const std::vector<float>& values) {
                const at::Tensor byNumber = at::full_like(expected(inLayer(layer, name)), missing);
                for (std::size_t stain = 0; stain < values.size(); ++stain)
                    byNumber[std::stoi(explanation.stains[stain])] = values[stain];
                compare(inLayer(layer, name), byNumber);
            };
            compareStains("stain_weight", figures.stainAttention);
            compareStains("stain_entropy", figures.stainEntropy);
            compareInteraction(layer, figures, explanation);
            const at::Tensor scores = expected(inLayer(layer, "kept_score"));
            compare(inLayer(layer, "best_first"),
                    toTensor(explanation.folds.at(0).layers.at(layer).keptScores), scores);
            cumulative.index_add_(0, expected(inLayer(layer, "kept_nodes")), scores);
            importance.push_back(figures.importance);
        }
        compare("layer_importance", toTensor(importance));
        compare("cumulative", toTensor(explanation.attention),
                cumulative.masked_fill(cumulative == 0, missing));
        compare("probabilities", toTensor(explanation.probabilities),
                expected("logits").softmax(0));
    }

    /// The vectors have no such figure, so it is worked out here from their β.
    void compareInteraction(int layer, const LayerExplanation& figures,
                            const Explanation& explanation) {
        const at::Tensor ends = expected(inLayer(layer, "attention_edges"));
        const at::Tensor kept = at::isin(ends, expected(inLayer(layer, "kept_nodes"))).all(0);
        const at::Tensor stains = expected("stain").index({ends});
        const at::Tensor beta = expected(inLayer(layer, "attention")).mean(1);
        std::vector<float> means;
        for (const std::string& row : explanation.stains)
            for (const std::string& column : explanation.stains) {
                const auto from = [&](const std::string& source, const std::string& target) {
                    return (stains[0] == std::stoi(source)) & (stains[1] == std::stoi(target));
                };
                const at::Tensor pair = from(row, column) | from(column, row);
                means.push_back(beta.index({kept & pair}).mean().item<float>());
            }
        compare(inLayer(layer, "interaction"), toTensor(figures.stainInteraction), toTensor(means));
    }

    StateDict vectors_;
    at::Device device_;
};

} // namespace stainscope::nn
