#include "core/nn/models/calibration.h"

#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <cmath>
#include <numbers>
#include <set>

namespace stainscope::nn {
namespace {

/// Golden-section search, in place.
void minimise(double& value, double low, double high, const auto& cost) {
    const auto costAt = [&](double candidate) {
        value = candidate;
        return cost();
    };
    while (high - low > 1e-4) {
        const double step = (high - low) / std::numbers::phi;
        if (costAt(high - step) < costAt(low + step))
            high = low + step;
        else
            low = high - step;
    }
    value = (low + high) / 2;
}

} // namespace

Calibration::Calibration(std::int64_t classes)
    : factor(at::ones({1}, at::kFloat)), offsets(at::zeros({classes}, at::kFloat)) {}

void Calibration::fit(const at::Tensor& logits, std::span<const int> labels) {
    const auto values = toVector<double>(logits - logits.amax(1, true));
    const auto classes = static_cast<std::size_t>(logits.size(1));
    // By Laplace's rule of succession, a few cases that were all right do not show certainty.
    const double doubt = 1 / static_cast<double>(labels.size() + classes);
    const double trust = 1 - doubt * static_cast<double>(classes);

    double logFactor = 0;
    std::vector<double> shifts(classes);
    const auto cost = [&] {
        // Wide priors hold the parameters where the cases say little.
        double total = logFactor * logFactor / 8;
        for (const double shift : shifts)
            total += 2 * shift * shift;
        const double scale = std::exp(logFactor);
        for (std::size_t row = 0; row < labels.size(); ++row) {
            double partition = 0;
            for (std::size_t column = 0; column < classes; ++column) {
                const double logit = scale * values[row * classes + column] + shifts[column];
                partition += std::exp(logit);
                total -= logit * (doubt + (std::cmp_equal(labels[row], column) ? trust : 0));
            }
            total += std::log(partition);
        }
        return total;
    };

    const bool everyClassOccurs = std::set(labels.begin(), labels.end()).size() == classes;
    for (int sweep = 0; sweep < 10; ++sweep) {
        minimise(logFactor, -5, 5, cost);
        if (!everyClassOccurs)
            break;
        for (double& shift : shifts)
            minimise(shift, -5, 5, cost);
    }
    factor.fill_(std::exp(logFactor));
    offsets.copy_(toTensor(shifts));
}

} // namespace stainscope::nn
