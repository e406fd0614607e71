#include "core/nn/nuclei/backbone.h"

#include <torch/types.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace stainscope::nn {
namespace {

using kernels::First;
using kernels::Path;
using kernels::Second;

constexpr std::int64_t pieceNuclei = 512;
/// Above this, the backward pass computes the activations again, at 50 KB a nucleus, piece by
/// piece.
constexpr std::int64_t mostKeptNuclei = 2048;

Path pathFor(const Pass& pass) {
    return std::min(kernels::fastestPath(), pass.random ? Path::Half : Path::Wide);
}

template <class Shape>
at::Tensor kernelsOf() {
    return torch::empty({Shape::outputs, Shape::kernel, Shape::kernel, Shape::inputs});
}

} // namespace

at::Tensor dense(const Linear& layer, const at::Tensor& x, const Pass& pass) {
    if (!x.is_cpu() || pathFor(pass) != Path::Half)
        return layer.forward(x);
    return at::linear(x.to(at::kBFloat16), layer.weight.to(at::kBFloat16),
                      layer.bias.to(at::kBFloat16));
}

Backbone::Backbone(const Settings& settings, double dropout, Layers layers)
    : settings_(settings.nuclei), dropout_(dropout), layers_(layers),
      convolutions_{register_parameter("convolution1_weight", kernelsOf<First>()),
                    register_parameter("convolution1_bias", torch::zeros({First::outputs})),
                    register_parameter("convolution2_weight", kernelsOf<Second>()),
                    register_parameter("convolution2_bias", torch::zeros({Second::outputs}))},
      first_(add<Linear>("dense1", Second::pooledSize(First::pooledSide(settings_.side)),
                         settings.width)),
      second_(add<Linear>("dense2", settings.width, settings.width)) {}

void Backbone::initialise(Random& random) {
    for (const at::Tensor& weight :
         {convolutions_.first, convolutions_.second, first_->weight, second_->weight})
        weight.detach().copy_(
            random.uniform(weight, std::sqrt(3 / static_cast<double>(weight[0].numel()))));
}

at::Tensor Backbone::embed(const at::Tensor& images, const Pass& pass) const {
    const at::Tensor& weight = convolutions_.first;
    const at::Tensor pooled = weight.is_cpu()
                                  ? convolveFused(images, convolutions_, pathFor(pass))
                                  : convolvePlainly(images.to(weight.device()), convolutions_);
    const at::Tensor first = pass.dropout(dense(*first_, pooled, pass).relu_(), dropout_);
    const at::Tensor second = pass.dropout(dense(*second_, first, pass).relu_(), dropout_);
    return (layers_ == Layers::Both ? at::cat({first, second}, 1) : second).to(at::kFloat);
}

at::Tensor Backbone::embedInPieces(NucleusImages images, const Pass& pass) const {
    const std::int64_t count = images.count();
    const bool training = pass.random != nullptr;
    const std::uint64_t seed =
        training ? pass.random->index(std::numeric_limits<std::uint32_t>::max()) : 0;
    // A piece has its own random numbers, so that it comes out the same a second time.
    const auto piece = [this, images = std::move(images), training, seed](std::int64_t begin) {
        Random random{seed, static_cast<std::uint64_t>(begin)};
        return embed(images.slice(begin, std::min(begin + pieceNuclei, images.count())),
                     {.random = training ? &random : nullptr});
    };

    const bool learning = at::GradMode::is_enabled() && second_->weight.requires_grad();
    const std::int64_t width = second_->bias.numel() * (layers_ == Layers::Both ? 2 : 1);
    const at::Tensor h = at::empty({count, width}, second_->weight.options());
    for (std::int64_t begin = 0; begin < count; begin += pieceNuclei) {
        const at::NoGradGuard notRecording;
        h.slice(0, begin, begin + pieceNuclei).copy_(piece(begin));
    }
    if (learning)
        h.requires_grad_().register_hook([piece](const at::Tensor& gradient) {
            const at::AutoGradMode recording(true);
            for (std::int64_t begin = 0; begin < gradient.size(0); begin += pieceNuclei)
                piece(begin).backward(gradient.slice(0, begin, begin + pieceNuclei));
        });
    return h;
}

at::Tensor Backbone::forward(const at::Tensor& pixels, std::span<const std::int32_t> caseOfNode,
                             const Pass& pass) const {
    NucleusImages images(pixels, caseOfNode, settings_, pass.random);
    if (pass.random && images.count() <= mostKeptNuclei)
        return embed(images.slice(0, images.count()), pass);
    return embedInPieces(std::move(images), pass);
}

} // namespace stainscope::nn
