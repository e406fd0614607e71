#include "core/nn/graph/neighbour_sum.h"
#include "core/nn/models/comparators/attention_pool.h"
#include "core/nn/models/comparators/comparators.h"

#include <ATen/ATen.h>

#include <format>

namespace stainscope::nn {
namespace {

constexpr int convolutionCount = 3;

/// Gated attention pooling and a classifier of two layers, with which both networks end.
class PoolingHead : public Layer {
public:
    PoolingHead(std::int64_t inputs, const Settings& settings, const Task& task)
        : dropout_(settings.dropout),
          pool_(add<AttentionPool>("pool", inputs, AttentionPool::Kind::Gated)),
          hidden_(add<Linear>("hidden", inputs, settings.width)),
          classifier_(add<Linear>("classifier", settings.width, std::ssize(task.classes))) {}

    Output forward(const at::Tensor& h, const Batch& batch, const Pass& pass) const {
        const auto [cases, weights] = pool_->forward(h, batch);
        const at::Tensor hidden = pass.dropout(hidden_->forward(cases).relu(), dropout_);
        return {.logits = classifier_->forward(hidden), .attention = weights};
    }

private:
    double dropout_;
    std::shared_ptr<AttentionPool> pool_;
    std::shared_ptr<Linear> hidden_;
    std::shared_ptr<Linear> classifier_;
};

/// GIN (Xu et al., 2019). The self-loop supplies the node's own term.
class IsomorphismConvolution : public Layer {
public:
    IsomorphismConvolution(std::int64_t inputs, std::int64_t width)
        : first_(add<Linear>("first", inputs, width)),
          second_(add<Linear>("second", width, width)) {}

    at::Tensor forward(const at::Tensor& x, const Graph& graph) const {
        // Projecting first leaves narrower rows to add up.
        const at::Tensor summed = sumOverNeighbours(at::linear(x, first_->weight), graph);
        return second_->forward((summed + first_->bias).relu());
    }

private:
    std::shared_ptr<Linear> first_;
    std::shared_ptr<Linear> second_;
};

/// DeepGraphConv (Li et al., 2018), in the form that Patch-GCN's authors compare with.
class DeepGraphConv : public Network {
public:
    DeepGraphConv(const Settings& settings, const Task& task)
        : head_(add<PoolingHead>("head", settings.width, settings, task)) {
        for (int i = 0; i < convolutionCount; ++i)
            convolutions_.push_back(add<IsomorphismConvolution>(
                std::format("convolution{}", i), i == 0 ? task.featureWidth : settings.width,
                settings.width));
    }

    Output forward(const Batch& batch, const Pass& pass) override {
        at::Tensor x = batch.features;
        for (const auto& convolution : convolutions_)
            x = convolution->forward(x, batch.graph).relu();
        return head_->forward(x, batch, pass);
    }

private:
    std::shared_ptr<PoolingHead> head_;
    std::vector<std::shared_ptr<IsomorphismConvolution>> convolutions_;
};

/// GENConv (Li et al., 2020): in each channel, a softmax over the neighbours' messages.
class SoftmaxConvolution : public Layer {
public:
    explicit SoftmaxConvolution(std::int64_t width)
        : sharpness_(register_parameter("sharpness", at::ones({1}))),
          first_(add<Linear>("first", width, 2 * width)), norm_(add<LayerNorm>("norm", 2 * width)),
          second_(add<Linear>("second", 2 * width, width)) {}

    at::Tensor forward(const at::Tensor& x, const Graph& graph) const {
        // A message depends on its source alone, so the softmax is a ratio of two sums and needs no
        // row for each edge. Doubles hold the exponentials without a shift for each target.
        const at::Tensor messages = x.relu().to(at::kDouble);
        const at::Tensor raised = (messages * sharpness_).clamp(-300, 300).exp();
        const at::Tensor mean =
            sumOverNeighbours(raised * messages, graph) / sumOverNeighbours(raised, graph);
        return second_->forward(norm_->forward(first_->forward(x + mean.to(at::kFloat))).relu());
    }

private:
    at::Tensor sharpness_;
    std::shared_ptr<Linear> first_;
    std::shared_ptr<LayerNorm> norm_;
    std::shared_ptr<Linear> second_;
};

/// Patch-GCN (Chen et al., 2021): residual convolutions, all of whose outputs are pooled.
class PatchGcn : public Network {
public:
    PatchGcn(const Settings& settings, const Task& task)
        : dropout_(settings.dropout),
          embed_(add<Linear>("embed", task.featureWidth, settings.width)) {
        for (int i = 0; i < convolutionCount; ++i) {
            convolutions_.push_back(
                add<SoftmaxConvolution>(std::format("convolution{}", i), settings.width));
            if (i > 0)
                norms_.push_back(add<LayerNorm>(std::format("norm{}", i), settings.width));
        }
        const std::int64_t joined = (convolutionCount + 1) * settings.width;
        mix_ = add<Linear>("mix", joined, joined);
        head_ = add<PoolingHead>("head", joined, settings, task);
    }

    Output forward(const Batch& batch, const Pass& pass) override {
        std::vector states{pass.dropout(embed_->forward(batch.features).relu(), dropout_)};
        for (int i = 0; i < convolutionCount; ++i) {
            const at::Tensor x = states.back();
            const at::Tensor y = convolutions_[i]->forward(x, batch.graph);
            states.push_back(i == 0 ? y : pass.dropout(x + norms_[i - 1]->forward(y).relu(), 0.1));
        }
        const at::Tensor h = pass.dropout(mix_->forward(at::cat(states, 1)).relu(), dropout_);
        return head_->forward(h, batch, pass);
    }

private:
    double dropout_;
    std::shared_ptr<Linear> embed_;
    std::vector<std::shared_ptr<SoftmaxConvolution>> convolutions_;
    std::vector<std::shared_ptr<LayerNorm>> norms_;
    std::shared_ptr<Linear> mix_;
    std::shared_ptr<PoolingHead> head_;
};

} // namespace

std::shared_ptr<Network> makeDeepGraphConv(const Settings& settings, const Task& task) {
    return std::make_shared<DeepGraphConv>(settings, task);
}

std::shared_ptr<Network> makePatchGcn(const Settings& settings, const Task& task) {
    return std::make_shared<PatchGcn>(settings, task);
}

} // namespace stainscope::nn
