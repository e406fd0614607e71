#include "core/nn/random.h"

#include <ATen/ops/empty.h>

#include <span>

namespace stainscope::nn {

Random::Random(std::initializer_list<std::uint64_t> seeds) {
    for (const std::uint64_t seed : seeds)
        engine_.seed(engine_() ^ seed);
}

at::Tensor Random::uniform(const at::Tensor& like, double bound) {
    const at::Tensor values = at::empty(like.sizes(), at::kFloat);
    const auto unit = static_cast<float>(bound / 0x1p31);
    // SplitMix64: many times quicker than Torch's generator, and noise is drawn at every step.
    std::uint64_t counter = engine_();
    for (float& value : std::span(values.data_ptr<float>(), values.numel())) {
        std::uint64_t bits = counter += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        value = static_cast<float>(static_cast<std::int32_t>(bits >> 32)) * unit;
    }
    return values.to(like.device());
}

} // namespace stainscope::nn
