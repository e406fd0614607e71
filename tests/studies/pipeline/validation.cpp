// Usage: validation PROJECT FOLD_COLUMN NETWORKS SETTINGS_JSON...
// Compares settings on the validation sets of the first NETWORKS splits. No network here reads a
// patient of its test fold.

#include "core/pipeline/training_cohort.h"
#include "tests/studies/pipeline/settings_variant.h"
#include "tests/support/folders.h"

#include <QCoreApplication>

#include <ctime>
#include <iostream>
#include <ranges>

using namespace stainscope;

namespace {

void compare(const TrainingCohort& cohort, const nn::Dataset& dataset, int networks,
             const std::string& variant) {
    const test::ScratchFolder work;
    nn::Trainer trainer(dataset, test::settingsVariant(variant), {}, work.path());
    const std::clock_t start = std::clock();
    nn::EpochReport best;
    // Unlike the best epoch's figures, those of a fixed epoch owe nothing to selection.
    std::map<int, double> aucAtEpoch{{2, 0}, {5, 0}, {10, 0}, {15, 0}, {20, 0}, {30, 0}};
    for (int fold = 0; fold < networks; ++fold) {
        const Split& split = cohort.plan.splits.at(fold);
        const auto epochs = trainer.train(fold, {split.training, split.validation}).epochs;
        const auto lowest = std::ranges::min(epochs, {}, &nn::EpochReport::validationLoss);
        best.epoch += lowest.epoch;
        best.validationLoss += lowest.validationLoss / networks;
        best.validationAuc += lowest.validationAuc / networks;
        for (auto& [epoch, auc] : aucAtEpoch)
            auc += epochs[std::min<std::size_t>(epoch, epochs.size()) - 1].validationAuc / networks;
    }
    std::cout << std::format("{}\n  lowest loss {:.4f} at epoch {}, AUC {:.4f}; AUC by epoch",
                             variant, best.validationLoss, best.epoch / networks,
                             best.validationAuc);
    for (const auto& [epoch, auc] : aucAtEpoch)
        std::cout << std::format(" {}: {:.3f}", epoch, auc);
    std::cout << std::format("; {} s of CPU\n", (std::clock() - start) / CLOCKS_PER_SEC)
              << std::flush;
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 4)
        throw std::runtime_error("Usage: validation PROJECT FOLD_COLUMN NETWORKS SETTINGS_JSON...");
    nn::setThreadCount(1);
    const Project project = loadProject(arguments[0]);
    const TrainingCohort cohort = gatherCohort(
        project, planSplits(project, {.foldColumn = arguments[1], .networksPerTestSet = 5}), {});

    std::map<std::size_t, nn::CaseFeatures> loaded;
    nn::Dataset dataset = cohort.dataset;
    dataset.load = [&](std::size_t index) {
        if (!loaded.contains(index))
            loaded[index] = cohort.dataset.load(index);
        return loaded[index];
    };
    for (const std::string& variant : arguments | std::views::drop(3))
        compare(cohort, dataset, std::stoi(arguments[2]), variant);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
