#include "core/nn/layers/groups.h"
#include "core/nn/layers/pooling.h"
#include "core/nn/models/comparators/comparators.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <format>
#include <limits>

namespace stainscope::nn {
namespace {

/// MUSTANG (Gallagher-Syed et al., 2023): blocks of graph attention and self-attention pooling on
/// the feature graph, whose readouts are added up.
class Mustang : public Network {
public:
    Mustang(const Settings& settings, const Task& task)
        : settings_(settings), first_(add<Linear>("first", 2 * settings.width, settings.width)),
          second_(add<Linear>("second", settings.width, (settings.width + 1) / 2)),
          classifier_(
              add<Linear>("classifier", (settings.width + 1) / 2, std::ssize(task.classes))) {
        for (int i = 0; i < settings.layers; ++i)
            blocks_.push_back({add<GraphAttention>(std::format("convolution{}", i),
                                                   i == 0 ? task.featureWidth : settings.width,
                                                   settings.width, settings.heads),
                               add<NodeScore>(std::format("score{}", i), settings.width,
                                              NodeScore::Neighbours::Summed)});
    }

    void initialise(Random& random) override {
        Network::initialise(random);
        for (const Block& block : blocks_)
            block.convolution->drawGlorotWeights(random);
    }

    Output forward(const Batch& batch, const Pass& pass) override {
        at::Tensor x = batch.features;
        Graph graph = batch.graph;
        auto caseOfNode = batch.caseOfNode;
        at::Tensor nodes = at::arange(x.size(0), x.device());
        at::Tensor scoreSums = x.new_full({x.size(0)}, std::numeric_limits<float>::quiet_NaN());
        at::Tensor readout = x.new_zeros({});
        for (const auto& [convolution, score] : blocks_) {
            const at::Tensor h = convolution->forward(x, graph).nodes.relu();
            const at::Tensor raw = score->forward(h, graph);
            const auto kept = highestScoring(raw, caseOfNode, settings_.poolingRatio);
            const at::Tensor rows = toTensor(kept, x.device());
            const at::Tensor gate = raw.index_select(0, rows).tanh();
            x = gate * h.index_select(0, rows);
            graph = induced(graph, kept).graph;
            caseOfNode = pick(caseOfNode, kept);

            const Groups cases(caseOfNode, x.device());
            readout = readout + at::cat({cases.mean(x), cases.max(x)}, 1);
            if (pass.explain) {
                nodes = nodes.index_select(0, rows);
                scoreSums.index_copy_(0, nodes,
                                      scoreSums.index_select(0, nodes).nan_to_num() +
                                          gate.detach().flatten());
            }
        }
        const at::Tensor hidden = pass.dropout(first_->forward(readout).relu(), settings_.dropout);
        return {.logits = classifier_->forward(second_->forward(hidden).relu()),
                .attention = scoreSums};
    }

private:
    struct Block {
        std::shared_ptr<GraphAttention> convolution;
        std::shared_ptr<NodeScore> score;
    };

    Settings settings_;
    std::vector<Block> blocks_;
    std::shared_ptr<Linear> first_;
    std::shared_ptr<Linear> second_;
    std::shared_ptr<Linear> classifier_;
};

} // namespace

std::shared_ptr<Network> makeMustang(const Settings& settings, const Task& task) {
    return std::make_shared<Mustang>(settings, task);
}

} // namespace stainscope::nn
