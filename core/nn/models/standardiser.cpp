#include "core/nn/models/standardiser.h"

#include "core/nn/layers/groups.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <ranges>

namespace stainscope::nn {

FeatureMoments::FeatureMoments(const Task& task)
    : stains_(task.stains), counts_(at::zeros({std::ssize(stains_) + 1, 1}, at::kDouble)),
      sums_(at::zeros({counts_.size(0), task.featureWidth}, at::kDouble)),
      sumsOfSquares_(at::zeros_like(sums_)) {}

void FeatureMoments::add(const CaseNodes& nodes) {
    ++cases_;
    patches_ += static_cast<double>(nodes.stainOfNode.size());
    const Groups byStain(nodes.stainOfNode, at::kCPU);
    const at::Tensor means = byStain.mean(nodes.features);
    const at::Tensor squares =
        byStain.mean((nodes.features - byStain.spread(means)).square_()).to(at::kDouble) +
        means.to(at::kDouble).square();

    const at::Tensor rows = at::zeros({counts_.size(0), means.size(0)}, at::kDouble);
    auto feeds = rows.accessor<double, 2>();
    for (std::int64_t stain = 0; stain < means.size(0); ++stain) {
        feeds[std::ranges::find(stains_, nodes.stains[stain]) - stains_.begin()][stain] = 1;
        feeds[std::ssize(stains_)][stain] = 1;
    }
    counts_ += rows.sum(1, true);
    sums_.addmm_(rows, means.to(at::kDouble));
    sumsOfSquares_.addmm_(rows, squares);
}

at::Tensor FeatureMoments::averaged(const at::Tensor& sums) const {
    const at::Tensor averages = sums / counts_;
    return at::where(counts_ > 0, averages, averages[-1]);
}

at::Tensor FeatureMoments::means() const {
    return averaged(sums_);
}

at::Tensor FeatureMoments::variances() const {
    return (averaged(sumsOfSquares_) - means().square()).clamp_min(0);
}

Standardiser::Standardiser(const Task& task)
    : centres(at::empty({std::ssize(task.stains) + 1, task.featureWidth}, at::kFloat)),
      factors(at::empty_like(centres)) {}

void Standardiser::fit(const FeatureMoments& moments) {
    const at::Tensor means = moments.means();
    const at::Tensor own = moments.variances();
    // A feature that barely varies in one stain, such as DAB in H&E, must not be blown up there.
    const at::Tensor variances = own.lerp(own[-1], 0.1);
    const at::Tensor varies = variances > 1e-10 * means.square() + 1e-30;
    centres.copy_(means);
    factors.copy_(at::where(varies, variances.rsqrt(), 0));
}

at::Tensor Standardiser::apply(const Batch& batch) const {
    const at::Tensor result = at::empty_like(batch.features);
    std::int64_t first = 0;
    for (const auto& run : batch.stainOfNode | std::views::chunk_by(std::equal_to())) {
        const std::int64_t stain = std::min<std::int64_t>(run.front(), centres.size(0) - 1);
        at::Tensor rows = result.narrow(0, first, std::ssize(run));
        at::sub_out(rows, batch.features.narrow(0, first, std::ssize(run)), centres[stain])
            .mul_(factors[stain]);
        first += std::ssize(run);
    }
    return result;
}

} // namespace stainscope::nn
