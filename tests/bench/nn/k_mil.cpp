// Times an epoch of K-MIL on bags of the colon set's size, and then plain PyTorch on the same
// pixels. Then a verdict and a training step on single bags of 10,000 and 100,000 nuclei.

#include "core/io/files.h"
#include "core/nn/ensemble.h"
#include "core/nn/nuclei/nucleus_graph.h"
#include "core/nn/training/learner.h"
#include "tests/bench/nn/cost.h"
#include "tests/core/nn/toy_nuclei.h"
#include "tests/support/folders.h"
#include "tests/support/peer.h"

#include <QCoreApplication>

using namespace stainscope;

namespace {

const nn::Task task{.featureWidth = 1, .classes = {"a", "b"}, .stains = {"H&E"}};

void learnFrom(nn::Learner& learner, std::span<const nn::CaseGraph> bags, nn::Random& random) {
    for (int index = 0; const nn::CaseGraph& bag : bags) {
        learner.accumulate(nn::makeBatch({&bag, 1}, task, at::kCPU), {index++ % 2}, 1, random);
        learner.step();
    }
}

void timeEpoch(const nn::Settings& settings) {
    constexpr int bagCount = 80;
    constexpr int bagSize = 225;
    std::vector<nn::CaseGraph> bags;
    std::string pixels;
    for (int bag = 0; bag < bagCount; ++bag) {
        const nn::CaseFeatures features = nn::toyNuclei(bagSize, bag % 2, bag);
        bags.push_back(nn::nucleusGraph(features, settings, task));
        pixels.append(features.slides[0].pixels.begin(), features.slides[0].pixels.end());
    }
    nn::Random random{0};
    nn::Learner learner(settings, task, at::kCPU, nn::FeatureMoments(task), bagCount, random);
    learnFrom(learner, std::span(bags).first(4), random);
    const double seconds = test::secondsFor([&] { learnFrom(learner, bags, random); });

    const test::ScratchFolder folder;
    writeFile(folder / "pixels", pixels);
    const auto peer =
        test::runPeer("k_mil.py", {toQString(folder / "pixels"), QString::number(bagCount)});
    test::printMeasurement("k-mil-epoch", seconds, peer["seconds"].get<double>(),
                           {{"nuclei", bagCount * bagSize}});
}

void timeOneBag(nn::Settings settings, int nuclei) {
    settings.nuclei.perStep = nuclei;
    const nn::CaseFeatures features = nn::toyNuclei(nuclei, 1, 0);
    nn::Random random{0};
    nn::Learner learner(settings, task, at::kCPU, nn::FeatureMoments(task), 1, random);
    nn::Ensemble model({settings, task, {nn::toSafetensors(learner.result().state())}}, {});
    const auto print = [&](const char* name, const auto& work) {
        const nn::Cost cost = nn::measureCost(work, true);
        test::printMeasurement(std::format("k-mil-{}-{}", name, nuclei), cost.seconds, {},
                               {{"peak_gb", cost.peakGigabytes}});
    };
    print("explain", [&] { model.explain(features); });
    print("step", [&] {
        const nn::CaseGraph bag = nn::nucleusGraph(features, settings, task);
        learnFrom(learner, {&bag, 1}, random);
    });
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const nn::Settings settings = nn::presetSettings("k-mil", "published");
    timeEpoch(settings);
    for (const int nuclei : {10'000, 100'000})
        timeOneBag(settings, nuclei);
}
