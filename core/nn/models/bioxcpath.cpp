#include "core/nn/models/bioxcpath.h"

#include "core/nn/layers/groups.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <cmath>
#include <format>
#include <limits>

namespace stainscope::nn {
namespace {

/// Σ α_s [mean_s ‖ max_s] over a case's stains, where α_s is a stain's share of the scores `a`.
at::Tensor stainAwareReadout(const at::Tensor& x, const at::Tensor& a, const Batch& batch,
                             const std::vector<std::int32_t>& nodes, const Pass& pass) {
    std::vector<std::int32_t> keys;
    for (const std::int32_t node : nodes)
        keys.push_back(batch.caseOfNode[node] * batch.stainCount + batch.stainOfNode[node]);
    const Groups stains(keys, x.device());
    keys = stains.keys();
    for (std::int32_t& key : keys)
        key /= batch.stainCount;
    const Groups cases(keys, x.device());

    const at::Tensor score = stains.sum(a);
    return cases.sum(score * at::cat({stains.mean(x), stains.max(x, pass.relevance)}, 1)) /
           cases.sum(score);
}

at::Tensor plainReadout(const at::Tensor& x, const Batch& batch,
                        const std::vector<std::int32_t>& nodes, const Pass& pass) {
    const Groups cases(pick(batch.caseOfNode, nodes), x.device());
    return at::cat({cases.mean(x), cases.max(x, pass.relevance)}, 1);
}

/// Each node's scores summed over the blocks that kept it.
at::Tensor cumulativeScores(const std::vector<BlockTrace>& blocks) {
    const at::Tensor sum =
        at::full({std::ssize(blocks.front().nodes)}, std::numeric_limits<float>::quiet_NaN());
    for (const BlockTrace& block : blocks) {
        const at::Tensor nodes = toTensor(pick(block.nodes, block.kept));
        sum.index_put_({nodes}, sum.index({nodes}).nan_to_num() + block.keptScores.cpu());
    }
    return sum;
}

/// The paper's layer importance, for when there is no attention between layers to read it from.
at::Tensor shareOfActivation(const at::Tensor& u, std::int64_t layers) {
    const at::Tensor sums = u.detach().view({layers, -1}).sum(1);
    const at::Tensor excess = sums - sums.min();
    return (excess / excess.sum()).nan_to_num(1 / static_cast<double>(layers));
}

} // namespace

BioXCPath::BioXCPath(const Settings& settings, const Task& task) : settings_(settings) {
    const std::int64_t width = settings.width;
    std::int64_t inputs = task.featureWidth;
    if (settings.stainIdentity) {
        projection_ = add<StainProjection>("projection", inputs, width, std::ssize(task.stains));
        inputs = width;
    }
    using enum NodeScore::Neighbours;
    for (int layer = 0; layer < settings.layers; ++layer, inputs = width)
        blocks_.push_back(
            {add<GraphAttention>(std::format("convolution{}", layer),
                                 inputs + settings.graph.walkLength, width, settings.heads),
             add<NodeScore>(std::format("score{}", layer), width,
                            settings.gate == Gate::Signed ? Summed : Averaged)});

    const std::int64_t joined = 2 * width * settings.layers;
    if (settings.layerTokens != LayerTokens::None)
        layerAttention_ =
            add<LayerAttention>("layerAttention", joined,
                                settings.layerTokens == LayerTokens::One ? 1 : settings.layers);
    classifier1_ = add<Linear>("classifier1", joined, joined / 2);
    classifier2_ = add<Linear>("classifier2", joined / 2, std::ssize(task.classes));
}

void BioXCPath::initialise(Random& random) {
    Network::initialise(random);
    if (projection_)
        projection_->clearDifferences();
    else
        for (const Block& block : blocks_)
            block.convolution->drawGlorotWeights(random);
}

void BioXCPath::expectCasesOf(double patches) {
    // Among many patches the evidence is in a few unusual ones. Unless pooling starts out keeping
    // those, the network learns to tell their absence from the rest. Among a few dozen, all count.
    const double strength = std::clamp(std::log2(patches / 32) / 2, 0.0, 1.0);
    if (settings_.gate == Gate::Positive)
        for (const Block& block : blocks_)
            block.score->favourSalientNodes(strength);
}

Output BioXCPath::forward(const Batch& batch, const Pass& pass) {
    Output output;
    at::Tensor x =
        projection_ ? projection_->forward(batch.features, batch.stainOfNode) : batch.features;
    at::Tensor walk = batch.walk;
    Graph graph = batch.graph;
    auto nodes = countTo(graph.nodeCount());
    auto edges = countTo(pass.explain ? graph.edgeCount() : 0);
    std::vector<at::Tensor> readouts;

    for (const auto& [convolution, score] : blocks_) {
        const auto [messages, beta] = convolution->forward(x, graph, walk);
        const at::Tensor h = at::relu(projection_ ? x + messages : messages);
        const at::Tensor raw = score->forward(h, graph);

        const auto kept = highestScoring(pass.withNoise(raw.detach(), settings_.rankingNoise),
                                         pick(batch.caseOfNode, nodes), settings_.poolingRatio);
        const at::Tensor rows = toTensor(kept).to(x.device(), at::kLong);
        const at::Tensor keptRaw = raw.index_select(0, rows);
        const at::Tensor a =
            settings_.gate == Gate::Signed ? keptRaw / (1 + keptRaw.abs()) : keptRaw.sigmoid();
        x = a * h.index_select(0, rows);
        walk = walk.index_select(0, rows);
        auto survivors = pick(nodes, kept);
        readouts.push_back(settings_.stainAwareReadout
                               ? stainAwareReadout(x, a, batch, survivors, pass)
                               : plainReadout(x, batch, survivors, pass));

        const DerivedGraph pooled = induced(graph, kept);
        if (pass.explain) {
            output.blocks.push_back({nodes, h.detach(), raw.detach().flatten(), edges, beta, kept,
                                     a.detach().flatten(), readouts.back().detach()});
            edges = pick(edges, pooled.origins);
        }
        graph = pooled.graph;
        nodes = std::move(survivors);
    }

    const at::Tensor z = at::cat(readouts, 1);
    const auto [u, received] = layerAttention_ ? layerAttention_->forward(z, pass.relevance)
                                               : LayerAttention::Result{z, {}};
    output.logits =
        classifier2_->forward(classifier1_->forward(pass.dropout(at::relu(u), settings_.dropout)));
    if (pass.explain) {
        output.attention = cumulativeScores(output.blocks);
        output.layerImportance =
            received.defined() ? received.flatten() : shareOfActivation(u, settings_.layers);
    }
    return output;
}

} // namespace stainscope::nn
