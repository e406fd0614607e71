#include "core/nn/models/network.h"

#include <cmath>
#include <numbers>

namespace stainscope::nn {

at::Tensor Pass::dropout(const at::Tensor& x, double chance) const {
    if (!random || chance == 0)
        return x;
    return x * random->uniform(x, 0.5).ge_(chance - 0.5).div_(1 - chance).to(x.scalar_type());
}

at::Tensor Pass::withNoise(const at::Tensor& x, double spread) const {
    if (!random || spread == 0)
        return x;
    return random->uniform(x, spread * std::numbers::sqrt3).add_(x);
}

void Network::initialise(Random& random) {
    for (const auto& parameter : named_parameters()) {
        const at::Tensor values = parameter.value().detach();
        if (parameter.key().ends_with("bias"))
            values.zero_();
        else if (values.dim() >= 2 && values.numel() > 0)
            values.copy_(random.uniform(values, 1 / std::sqrt(values[0].numel())));
    }
}

} // namespace stainscope::nn
