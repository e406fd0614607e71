// What approximate neighbours and walks change for the large cases of a project.
// Usage: approximation PROJECT MODEL CASE...

#include "core/cohort/model_store.h"
#include "core/nn/graph/case_graph.h"
#include "core/nn/graph/nearest_neighbours.h"
#include "core/nn/graph/walk_encoding.h"
#include "core/nn/tensors.h"
#include "core/pipeline/embedder.h"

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
    if (argc < 4) {
        std::cerr << "Usage: approximation PROJECT MODEL CASE...\n";
        return EXIT_FAILURE;
    }
    const Project project = loadProject(argv[1]);
    const ModelBundle model = loadModel(project, argv[2]);
    Embedder embedder(project, {});
    for (const char* id : std::span(argv, argc).subspan(3))
        std::cout << id << ' ' << nn::compare(embedder.embed(id).features, model) << '\n';
}
