#include "core/nn/explain/contribution.h"

#include <ATen/ATen.h>
#include <torch/autograd.h>

namespace stainscope::nn {
namespace {

at::Tensor logOdds(const at::Tensor& logits, int ofClass) {
    const at::Tensor others = at::cat({logits.slice(0, 0, ofClass), logits.slice(0, ofClass + 1)});
    return logits[ofClass] - others.logsumexp(0);
}

} // namespace

ExplainedOutput explainWithContribution(const FoldModel& model, const Batch& oneCase, int ofClass) {
    const at::AutoGradMode recording(true);
    Batch batch = model.standardised(oneCase);
    const at::Tensor features = batch.features;
    batch.features = batch.features.detach().requires_grad_();

    Output output = model.network->forward(batch, {.explain = true, .relevance = true});
    const at::Tensor logits = model.calibration.apply(output.logits);
    for (BlockTrace& block : output.blocks)
        block.convolved.reset();
    const at::Tensor learnt = output.instances;
    const at::Tensor gradient = torch::autograd::grad({logOdds(logits[0], ofClass)},
                                                      {learnt.defined() ? learnt : batch.features})
                                    .front();
    output.logits = logits.detach();
    if (learnt.defined())
        return {std::move(output), (gradient * learnt.detach()).sum(1)};
    // Standardised features are centred on the training patches; others on those of the case.
    const at::Tensor deviation = model.standardiser ? features : features - features.mean(0);
    return {std::move(output), (gradient * deviation).sum(1)};
}

} // namespace stainscope::nn
