#pragma once

#include "core/nn/ensemble.h"
#include "core/nn/training/learner.h"
#include "tests/bench/nn/cost.h"
#include "tests/core/nn/toy_cohort.h"

namespace stainscope::nn {

/// Four stains of `side` × `side` patches on one grid, with 1,024 features, and timings of the
/// model on them. Free of Qt, so that it also runs where there is only LibTorch.
class TypicalCase {
public:
    explicit TypicalCase(Device device, int side = 25) : device_(std::move(device)) {
        std::mt19937 random(1);
        for (const std::string& stain : task_.stains)
            features.slides.push_back(randomSlide(stain, side, features.width, random));
    }

    /// From features to an explained verdict of one fold at the published width.
    [[nodiscard]] Cost explain() const {
        Ensemble model(untrained(presetSettings("bioxcpath", "published"), 1), device_);
        return costOf([&] { model.explain(features); });
    }

    /// From features to the verdict of five folds, at the most width that `default` chooses.
    [[nodiscard]] Cost whatIf() const {
        Ensemble model(untrained({.width = 128}, 5), device_);
        return costOf([&] { model.predict(features); });
    }

    /// Forward, backward and AdamW at the published width, on a graph that is already built.
    [[nodiscard]] Cost trainStep() const {
        const Settings settings = presetSettings("bioxcpath", "published");
        const at::Device device(device_.id);
        CaseGraph graph{.nodes = gatherNodes(features, features.width)};
        graph.edges = linkNodes(features, graph.nodes, settings.graph, device);
        Random random{1};
        Learner learner(settings, task_, device, FeatureMoments(task_), 1, random);
        return costOf([&] {
            learner.accumulate(makeBatch({&graph, 1}, task_, device), {1}, 1, random);
            learner.step();
            // Waits for a GPU to finish.
            learner.result().network->parameters().back().cpu();
        });
    }

    CaseFeatures features{.width = 1024, .patchMicrons = 100};

private:
    [[nodiscard]] EnsembleWeights untrained(const Settings& settings, std::size_t folds) const {
        FoldModel model(settings, task_, at::kCPU);
        Random random{1};
        model.network->initialise(random);
        if (model.standardiser) {
            FeatureMoments moments(task_);
            moments.add(gatherNodes(features, features.width));
            model.standardiser->fit(moments);
        }
        return {settings, task_, {folds, toSafetensors(model.state())}};
    }

    [[nodiscard]] Cost costOf(const auto& work) const {
        return measureCost(work, features.slides.front().onGlass.size() >= 10'000);
    }

    Device device_;
    Task task_{1024, {"negative", "positive"}, {"H&E", "CD3", "CD20", "CD138"}};
};

} // namespace stainscope::nn
