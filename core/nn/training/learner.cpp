#include "core/nn/training/learner.h"

#include "core/nn/layers/pooling.h"
#include "core/nn/models/architectures.h"
#include "core/nn/nuclei/nucleus_graph.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <format>
#include <set>

namespace stainscope::nn {
namespace {

/// Random edges anew among a sample's nuclei of one case and stain. Clumps cannot keep such edges,
/// and the network would then learn from fewer neighbours than it is judged with.
Graph redrawn(const Batch& sample, int neighbours, Random& random) {
    const auto groupOf = [&](std::int32_t node) {
        return std::pair(sample.caseOfNode[node], sample.stainOfNode[node]);
    };
    std::vector<std::int32_t> firstEdge{0};
    std::vector<std::int32_t> sources;
    for (std::int32_t node = 0, begin = 0, end = 0; node < std::ssize(sample.caseOfNode); ++node) {
        if (node == end)
            for (begin = end; end < std::ssize(sample.caseOfNode) && groupOf(end) == groupOf(node);)
                ++end;
        std::set own{node};
        while (std::ssize(own) < std::min(neighbours, end - begin))
            own.insert(begin + static_cast<std::int32_t>(random.index(end - begin)));
        sources.insert(sources.end(), own.begin(), own.end());
        firstEdge.push_back(static_cast<std::int32_t>(sources.size()));
    }
    return {toTensor(firstEdge), toTensor(sources)};
}

/// The nodes that one step sees.
Batch thinned(const Batch& batch, const Settings& settings, Random& random) {
    const int mostNuclei = settings.nuclei.perStep;
    if (batch.pixels.defined() && std::ranges::max(batch.nodeCounts) > mostNuclei) {
        Batch sample = subset(batch, drawClumps(batch, mostNuclei, random));
        if (findArchitecture(settings.architecture).context == Context::Drawn)
            sample.graph = redrawn(sample, settings.graph.neighbours, random);
        return sample;
    }
    const double share = settings.patchDropout;
    if (share == 0)
        return batch;
    const at::Tensor luck = random.uniform(at::empty({batch.graph.nodeCount()}), 1);
    return subset(batch, highestScoring(luck, batch.caseOfNode, 1 - share));
}

} // namespace

Learner::Learner(const Settings& settings, const Task& task, at::Device device,
                 const FeatureMoments& moments, std::size_t stepsPerEpoch, Random& random)
    : settings_(settings), model_(settings, task, device),
      averagedSteps_(settings.averagedEpochs * static_cast<double>(stepsPerEpoch)),
      optimiser_(model_.network->parameters(), settings), device_(device) {
    model_.network->initialise(random);
    model_.network->expectCasesOf(moments.patchesPerCase());
    if (model_.standardiser)
        model_.standardiser->fit(moments);
    if (averagedSteps_ > 1) {
        averaged_.emplace(settings, task, device);
        averaged_->adopt(model_.state());
        averages_ = averaged_->network->parameters();
        for (const at::Tensor& average : averages_)
            average.set_data(average.detach().clone());
    }
}

double Learner::accumulate(const Batch& batch, const std::vector<int>& labels,
                           std::size_t casesInStep, Random& random) {
    const at::AutoGradMode recording(true);
    const Pass pass{&random, toTensor(labels).to(device_, at::kLong)};
    Batch input = model_.standardised(thinned(batch, settings_, random));
    input.features = pass.withNoise(input.features, settings_.featureNoise);
    model_.network->train();
    const Output output = model_.network->forward(input, pass);

    const auto cases = static_cast<double>(labels.size());
    const at::Tensor crossEntropy = at::cross_entropy_loss(output.logits, pass.labels);
    const at::Tensor loss =
        output.auxiliaryLoss.defined() ? crossEntropy + output.auxiliaryLoss : crossEntropy;
    (loss * (cases / static_cast<double>(casesInStep))).backward();
    return crossEntropy.item<double>() * cases;
}

void Learner::step() {
    optimiser_.step();
    const at::NoGradGuard notRecording;
    if (averaged_)
        at::_foreach_lerp_(averages_, optimiser_.parameters(),
                           1 / std::min(optimiser_.stepsTaken(), averagedSteps_));
}

StateDict Learner::state() const {
    StateDict all = model_.state();
    optimiser_.addState(all);
    for (std::size_t index = 0; index < averages_.size(); ++index)
        all.tensors[std::format("average{}", index)] = averages_[index];
    return all;
}

} // namespace stainscope::nn
