#include "core/nn/graph/neighbour_sum.h"
#include "core/nn/layers/groups.h"
#include "core/nn/models/comparators/comparators.h"
#include "core/nn/models/comparators/token_attention.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>
#include <format>

namespace stainscope::nn {
namespace {

/// Cases × columns of `a` × columns of `b`: aᵀb over each case's rows.
at::Tensor productsByCase(const at::Tensor& a, const at::Tensor& b, const Batch& batch) {
    auto products = a.split(batch.nodeCounts);
    const auto right = b.split(batch.nodeCounts);
    for (std::size_t i = 0; i < products.size(); ++i)
        products[i] = products[i].t().mm(right[i]);
    return at::stack(products);
}

/// Of MinCutPool (Bianchi et al., 2020): clusters should cut few edges, and be distinct and even.
at::Tensor minCutLoss(const at::Tensor& shares, const at::Tensor& degrees, const Batch& batch) {
    const Groups cases(batch.caseOfNode, shares.device());
    const at::Tensor uncut = cases.sum(shares * sumOverNeighbours(shares, batch.graph)).sum(1) /
                             cases.sum(shares.square() * degrees).sum(1);
    const at::Tensor overlap = productsByCase(shares, shares, batch).flatten(1);
    const at::Tensor even = at::eye(shares.size(1), shares.options()) / std::sqrt(shares.size(1));
    return ((overlap / overlap.norm(2, 1, true) - even.flatten()).norm(2, 1) - uncut).mean();
}

class FeedForward : public Layer {
public:
    explicit FeedForward(std::int64_t width)
        : norm_(add<LayerNorm>("norm", width)), first_(add<Linear>("first", width, 2 * width)),
          second_(add<Linear>("second", 2 * width, width)) {}

    at::Tensor forward(const at::Tensor& x) const {
        return x + second_->forward(at::gelu(first_->forward(norm_->forward(x))));
    }

private:
    std::shared_ptr<LayerNorm> norm_;
    std::shared_ptr<Linear> first_;
    std::shared_ptr<Linear> second_;
};

/// The graph transformer for pathology (Zheng et al., 2022): a graph convolution, pooling into a
/// few soft clusters, and a transformer over those.
class Gtp : public Network {
public:
    Gtp(const Settings& settings, const Task& task)
        : embed_(add<Linear>("embed", task.featureWidth, settings.width)),
          embedNorm_(add<LayerNorm>("embedNorm", settings.width)),
          classToken_(register_parameter("token", at::empty({1, 1, settings.width}))),
          norm_(add<LayerNorm>("norm", settings.width)),
          classifier_(add<Linear>("classifier", settings.width, std::ssize(task.classes))) {
        const int clusters = std::clamp(settings.width / 2, 2, 100);
        assign_ = add<Linear>("assign", settings.width, clusters);
        for (int i = 0; i < 3; ++i)
            blocks_.push_back({add<TokenAttention>(std::format("attention{}", i), settings.width,
                                                   clusters + 1, TokenAttention::Values::Plain),
                               add<FeedForward>(std::format("feedForward{}", i), settings.width)});
    }

    Output forward(const Batch& batch, const Pass& pass) override {
        const at::Tensor degrees =
            batch.graph.inDegrees().to(batch.features.options()).unsqueeze(1);
        const at::Tensor scale = degrees.rsqrt();
        const at::Tensor convolved =
            scale *
            sumOverNeighbours(scale * at::linear(batch.features, embed_->weight), batch.graph);
        const at::Tensor h = embedNorm_->forward(convolved + embed_->bias).relu();
        const at::Tensor shares = assign_->forward(h).softmax(1);

        const at::Tensor clusters = productsByCase(shares, h, batch);
        at::Tensor x = at::cat({classToken_.expand({clusters.size(0), 1, -1}), clusters}, 1);
        for (std::size_t i = 0; i + 1 < blocks_.size(); ++i)
            x = blocks_[i].feedForward->forward(blocks_[i].attention->forward(x, pass));
        const auto [token, weights] = blocks_.back().attention->forwardClassToken(x, pass);
        x = norm_->forward(blocks_.back().feedForward->forward(token));

        Output output{.logits = classifier_->forward(x.squeeze(1))};
        if (pass.labels.defined())
            output.auxiliaryLoss = minCutLoss(shares, degrees, batch);
        // Each cluster hands the attention that it gets on to its members.
        if (pass.explain)
            output.attention = (shares / shares.sum(0).clamp_min(1e-30)).detach().mv(weights[0]);
        return output;
    }

private:
    struct Block {
        std::shared_ptr<TokenAttention> attention;
        std::shared_ptr<FeedForward> feedForward;
    };

    std::shared_ptr<Linear> embed_;
    std::shared_ptr<LayerNorm> embedNorm_;
    std::shared_ptr<Linear> assign_;
    at::Tensor classToken_;
    std::vector<Block> blocks_;
    std::shared_ptr<LayerNorm> norm_;
    std::shared_ptr<Linear> classifier_;
};

} // namespace

std::shared_ptr<Network> makeGtp(const Settings& settings, const Task& task) {
    return std::make_shared<Gtp>(settings, task);
}

} // namespace stainscope::nn
