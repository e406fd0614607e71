#include "core/nn/explain/layer_figures.h"

#include "core/nn/tensors.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace stainscope::nn {
namespace {

constexpr float missing = std::numeric_limits<float>::quiet_NaN();

void addStainFigures(LayerExplanation& layer, const BlockTrace& block, const Explanation& whole) {
    struct Tally {
        double patches = 0;
        double kept = 0;
        double score = 0;
        double q = 0;
        double qLogQ = 0;
    };
    std::vector<Tally> tallies(whole.stains.size());
    for (const std::int32_t stain : whole.nodeStain)
        ++tallies[stain].patches;

    const auto raw = pick(toVector<float>(block.rawScores), block.kept);
    const double lowest = std::ranges::min(raw);
    double allScores = 0;
    for (std::size_t index = 0; index < raw.size(); ++index) {
        const std::int32_t node = block.nodes[block.kept[index]];
        Tally& tally = tallies[whole.nodeStain[node]];
        const double q = raw[index] - lowest + 1;
        ++tally.kept;
        tally.score += layer.score[node];
        tally.q += q;
        tally.qLogQ += q * std::log(q);
        allScores += layer.score[node];
    }

    for (const Tally& tally : tallies) {
        const auto add = [&](std::vector<float>& figures, double value) {
            figures.push_back(tally.kept > 0 ? static_cast<float>(value) : missing);
        };
        const double attention = tally.score / allScores;
        const double share = tally.patches / static_cast<double>(whole.nodeStain.size());
        const double entropy = std::log(tally.q) - tally.qLogQ / tally.q;
        add(layer.stainAttention, attention);
        add(layer.stainAttentionPerShare, attention / share);
        add(layer.stainEntropy, entropy);
        add(layer.stainEvenness, tally.kept > 1 ? entropy / std::log(tally.kept) : 1);
    }
}

void addEdgeFigures(LayerExplanation& layer, const LayerGraph& graph, const Explanation& whole) {
    const std::size_t stains = whole.stains.size();
    std::vector<double> sums(stains * stains);
    std::vector<double> counts(stains * stains);
    std::array<double, 3> byType{};
    for (std::size_t index = 0; index < graph.edges.size(); ++index) {
        const auto [source, target, type] = whole.edges[graph.edges[index]];
        byType[std::to_underlying(type)] += graph.attention[index];
        if (std::isnan(layer.score[source]) || std::isnan(layer.score[target]))
            continue;
        const std::size_t from = whole.nodeStain[source];
        const std::size_t to = whole.nodeStain[target];
        for (const std::size_t cell : {from * stains + to, to * stains + from}) {
            sums[cell] += graph.attention[index];
            ++counts[cell];
        }
    }
    for (std::size_t cell = 0; cell < sums.size(); ++cell)
        layer.stainInteraction.push_back(
            counts[cell] > 0 ? static_cast<float>(sums[cell] / counts[cell]) : missing);
    const double total = std::reduce(byType.begin(), byType.end());
    for (std::size_t type = 0; type < byType.size(); ++type)
        layer.edgeTypeImportance[type] = static_cast<float>(byType[type] / total);
}

} // namespace

LayerGraph layerGraph(const BlockTrace& block) {
    const auto raw = pick(toVector<float>(block.rawScores), block.kept);
    std::vector<std::size_t> bestFirst(raw.size());
    std::ranges::iota(bestFirst, 0);
    std::ranges::stable_sort(bestFirst, std::greater(), [&](std::size_t i) { return raw[i]; });
    return {pick(pick(block.nodes, block.kept), bestFirst),
            pick(toVector<float>(block.keptScores), bestFirst), block.edges,
            toVector<float>(block.attention.mean(1))};
}

LayerExplanation layerFigures(const BlockTrace& block, const LayerGraph& graph,
                              const Explanation& whole) {
    LayerExplanation layer{.score = std::vector(whole.nodeStain.size(), missing)};
    for (std::size_t rank = 0; rank < graph.keptNodes.size(); ++rank)
        layer.score[graph.keptNodes[rank]] = graph.keptScores[rank];
    addStainFigures(layer, block, whole);
    addEdgeFigures(layer, graph, whole);
    return layer;
}

std::vector<float> meanOverFolds(std::span<const std::vector<float>> folds, Absent absent) {
    std::vector<float> means(folds.front().size(), missing);
    for (std::size_t index = 0; index < means.size(); ++index) {
        double sum = 0;
        std::size_t present = 0;
        for (const auto& fold : folds)
            if (!std::isnan(fold[index])) {
                sum += fold[index];
                ++present;
            }
        const auto count = static_cast<double>(absent == Absent::Zero ? folds.size() : present);
        if (present > 0)
            means[index] = static_cast<float>(sum / count);
    }
    return means;
}

LayerExplanation meanOverFolds(std::span<const LayerExplanation> folds) {
    using Layer = LayerExplanation;
    Layer mean;
    for (const auto& [figure, absent] : {std::pair{&Layer::score, Absent::Zero},
                                         {&Layer::stainAttention, Absent::Zero},
                                         {&Layer::stainAttentionPerShare, Absent::Zero},
                                         {&Layer::stainEntropy, Absent::Skipped},
                                         {&Layer::stainEvenness, Absent::Skipped},
                                         {&Layer::stainInteraction, Absent::Skipped}}) {
        std::vector<std::vector<float>> byFold;
        for (const Layer& fold : folds)
            byFold.push_back(fold.*figure);
        mean.*figure = meanOverFolds(byFold, absent);
    }
    const auto count = static_cast<float>(folds.size());
    for (const Layer& fold : folds) {
        mean.importance += fold.importance / count;
        for (std::size_t type = 0; type < mean.edgeTypeImportance.size(); ++type)
            mean.edgeTypeImportance[type] += fold.edgeTypeImportance[type] / count;
    }
    return mean;
}

} // namespace stainscope::nn
