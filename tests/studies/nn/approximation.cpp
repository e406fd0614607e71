// What approximate neighbours and walks change for the demo's model, on large phantom cases.
// Usage: approximation DEMO_PROJECT

#include "core/cohort/model_store.h"
#include "core/nn/graph/case_graph.h"
#include "core/nn/graph/nearest_neighbours.h"
#include "core/nn/graph/walk_encoding.h"
#include "core/nn/tensors.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/demo.h"
#include "core/pipeline/new_project.h"
#include "tests/support/folders.h"

#include <QCoreApplication>
#include <torch/torch.h>

#include <iostream>

namespace stainscope::nn {
namespace {

/// Leaves out each node's edge to itself, which is always found.
double recall(const at::Tensor& features, int count) {
    const auto pairsBy = [&](Effort effort) {
        const Graph graph = nearestNeighbours(features, count, {}, effort);
        const at::Tensor pairs = graph.sources.to(at::kLong) * graph.nodeCount() + graph.targets();
        return pairs.masked_select(graph.sources != graph.targets());
    };
    return at::isin(pairsBy(Effort::Exact), pairsBy(Effort::Approximate))
        .mean(at::kDouble)
        .item<double>();
}

double correlation(const std::vector<float>& a, const std::vector<float>& b) {
    return at::stack({toTensor(a), toTensor(b)}).nan_to_num().corrcoef()[0][1].item<double>();
}

nlohmann::json compare(const CaseFeatures& features, const ModelBundle& model) {
    const GraphSettings& settings = model.card.settings.graph;
    const CaseNodes nodes = gatherNodes(features, features.width);
    GraphSettings approximately = settings;
    approximately.exactUpTo = 0;
    const CaseEdges edges = linkNodes(features, nodes, approximately, at::kCPU);
    const at::Tensor walk = walkEncoding(edges.graph, settings.walkLength, at::kCPU);

    const auto explained = [&](int exactUpTo) {
        EnsembleWeights weights{model.card.settings, model.card.task, model.folds};
        weights.settings.graph.exactUpTo = exactUpTo;
        return Ensemble(weights, {}).explain(features);
    };
    const Explanation exact = explained(std::numeric_limits<int>::max());
    const Explanation rough = explained(0);
    return {{"patches", nodes.stainOfNode.size()},
            {"recall", recall(nodes.features, settings.neighbours)},
            {"walk_relative_error", ((edges.walk - walk).norm() / walk.norm()).item<double>()},
            {"walk_worst_error", (edges.walk - walk).abs().max().item<double>()},
            {"exact", exact.probabilities},
            {"approximate", rough.probabilities},
            {"attention_correlation", correlation(exact.attention, rough.attention)},
            {"contribution_correlation", correlation(exact.contribution, rough.contribution)}};
}

} // namespace
} // namespace stainscope::nn

int main(int argc, char** argv) {
    using namespace stainscope;
    const QCoreApplication application(argc, argv);
    if (argc != 2) {
        std::cerr << "Usage: approximation DEMO_PROJECT\n";
        return EXIT_FAILURE;
    }
    const Project demo = loadProject(argv[1]);
    const test::ScratchFolder folder;
    phantom::writeCase({.seed = 71, .positive = true, .sideMicrons = 12000}, folder.path(), "foci");
    phantom::writeCase({.seed = 72, .sideMicrons = 12000}, folder.path(), "diffuse");
    const Project large =
        planProject({.folder = folder.path(), .slides = {folder.path()}, .settings = demo.settings})
            .project;
    Embedder embedder(large, {});
    const ModelBundle model = loadModel(demo, demoModelName);
    for (const Case& entry : large.cases)
        std::cout << entry.id << ' ' << nn::compare(embedder.embed(entry.id).features, model)
                  << '\n';
}
