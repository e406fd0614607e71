#include "core/nn/layers/groups.h"
#include "core/nn/models/comparators/comparators.h"
#include "core/nn/models/comparators/token_attention.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>
#include <format>

namespace stainscope::nn {
namespace {

/// TransMIL (Shao et al., 2021): two layers of Nyström attention, and between them convolutions
/// over the patches, which are laid on a square in the order that they come.
class TransMil : public Network {
public:
    TransMil(const Settings& settings, const Task& task)
        : embed_(add<Linear>("embed", task.featureWidth, settings.width)),
          classToken_(register_parameter("token", at::empty({1, 1, settings.width}))),
          first_(addAttention("first", settings.width)),
          second_(addAttention("second", settings.width)),
          positionBias_(register_parameter("position_bias", at::zeros({settings.width}))),
          norm_(add<LayerNorm>("norm", settings.width)),
          classifier_(add<Linear>("classifier", settings.width, std::ssize(task.classes))) {
        for (const int side : {7, 5, 3})
            kernels_.push_back(register_parameter(std::format("position{}", side),
                                                  at::empty({settings.width, 1, side, side})));
    }

    Output forward(const Batch& batch, const Pass& pass) override {
        // Cases of one size go through together.
        const std::vector<std::int32_t> sizes(batch.nodeCounts.begin(), batch.nodeCounts.end());
        const at::Tensor h = embed_->forward(batch.features).relu();
        const Groups nodes(pick(sizes, batch.caseOfNode), h.device());
        std::vector<at::Tensor> tokens;
        Output output;
        for (const at::Tensor& rows : nodes.split(h)) {
            const std::int64_t count = nodes.keys()[tokens.size()];
            const auto [token, weights] = transform(rows.unflatten(0, {-1, count}), pass);
            tokens.push_back(token.squeeze(1));
            if (pass.explain) {
                const at::Tensor shown = at::arange(weights.size(1), h.device()).remainder(count);
                output.attention = h.new_zeros({count}).index_add(0, shown, weights[0]);
            }
        }
        output.logits =
            classifier_->forward(norm_->forward(Groups(sizes, h.device()).join(tokens)));
        return output;
    }

private:
    std::shared_ptr<TokenAttention> addAttention(const std::string& name, int width) {
        return add<TokenAttention>(name, width, std::max(width / 2, 32),
                                   TokenAttention::Values::Convolved);
    }

    [[nodiscard]] TokenAttention::ClassToken transform(const at::Tensor& patches,
                                                       const Pass& pass) const {
        // The first patches are repeated to fill the square.
        const auto side = static_cast<std::int64_t>(std::ceil(std::sqrt(patches.size(1))));
        const at::Tensor x =
            first_->forward(at::cat({classToken_.expand({patches.size(0), 1, -1}), patches,
                                     patches.slice(1, 0, side * side - patches.size(1))},
                                    1),
                            pass);

        // The sum of three convolutions is one convolution with the sum of their kernels.
        const at::Tensor kernel = kernels_[0] + at::constant_pad_nd(kernels_[1], {1, 1, 1, 1}) +
                                  at::constant_pad_nd(kernels_[2], {2, 2, 2, 2});
        const at::Tensor square = x.slice(1, 1).mT().unflatten(2, {side, side});
        const at::Tensor placed =
            square + at::conv2d(square, kernel, positionBias_, 1, 3, 1, x.size(2));
        return second_->forwardClassToken(at::cat({x.slice(1, 0, 1), placed.flatten(2).mT()}, 1),
                                          pass);
    }

    std::shared_ptr<Linear> embed_;
    at::Tensor classToken_;
    std::shared_ptr<TokenAttention> first_;
    std::shared_ptr<TokenAttention> second_;
    std::vector<at::Tensor> kernels_;
    at::Tensor positionBias_;
    std::shared_ptr<LayerNorm> norm_;
    std::shared_ptr<Linear> classifier_;
};

} // namespace

std::shared_ptr<Network> makeTransMil(const Settings& settings, const Task& task) {
    return std::make_shared<TransMil>(settings, task);
}

} // namespace stainscope::nn
