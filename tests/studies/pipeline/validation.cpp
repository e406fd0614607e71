// Usage: validation PROJECT FOLD_COLUMN|TEST_FOLDS NETWORKS SETTINGS_JSON...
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

void addShare(nn::EpochReport& mean, const nn::EpochReport& report, int networks) {
    mean.epoch += report.epoch;
    for (const auto figure :
         {&nn::EpochReport::trainingLoss, &nn::EpochReport::validationLoss,
          &nn::EpochReport::validationAccuracy, &nn::EpochReport::validationAuc})
        mean.*figure += report.*figure / networks;
}

void print(std::string_view when, const nn::EpochReport& mean, int networks) {
    std::cout << std::format("  {} {:3}: training loss {:.3f}; loss {:.3f}, accuracy {:.3f}, "
                             "AUC {:.3f}\n",
                             when, mean.epoch / networks, mean.trainingLoss, mean.validationLoss,
                             mean.validationAccuracy, mean.validationAuc);
}

void compare(const TrainingCohort& cohort, int networks, const nn::Settings& settings) {
    const test::ScratchFolder work;
    nn::Trainer trainer(cohort.dataset, settings, {}, work.path());
    const std::clock_t start = std::clock();
    nn::EpochReport best;
    // Unlike the best epoch's figures, those of a fixed epoch owe nothing to selection.
    std::map<int, nn::EpochReport> atEpoch;
    for (int fold = 0; fold < networks; ++fold) {
        const Split& split = cohort.plan.splits.at(fold);
        const auto epochs = trainer.train(fold, {split.training, split.validation}).epochs;
        addShare(best, std::ranges::min(epochs, {}, &nn::EpochReport::validationLoss), networks);
        for (const int epoch : {2, 5, 10, 15, 20, 30, 40, 60})
            if (epoch <= settings.maxEpochs)
                addShare(atEpoch[epoch], epochs[std::min<std::size_t>(epoch, epochs.size()) - 1],
                         networks);
    }
    for (const nn::EpochReport& mean : atEpoch | std::views::values)
        print("epoch", mean, networks);
    print("least", best, networks);
    std::cout << std::format("  {} s of CPU\n", (std::clock() - start) / CLOCKS_PER_SEC)
              << std::flush;
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 4)
        throw std::runtime_error(
            "Usage: validation PROJECT FOLD_COLUMN|TEST_FOLDS NETWORKS SETTINGS_JSON...");
    nn::setThreadCount(1);
    const Project project = loadProject(arguments[0]);
    const int testFolds = QString::fromStdString(arguments[1]).toInt();
    const TrainingPlan plan = planSplits(
        project, {.foldColumn = testFolds == 0 ? arguments[1] : "", .testFolds = testFolds});

    std::map<std::string, TrainingCohort> cohorts;
    for (const std::string& variant : arguments | std::views::drop(3)) {
        const nn::Settings settings = test::settingsVariant(variant);
        const auto [known, isNew] = cohorts.try_emplace(cohortKind(settings));
        if (isNew)
            known->second = gatherCohort(project, plan, {}, {}, settings);
        std::cout << variant << '\n';
        compare(known->second, std::stoi(arguments[2]), settings);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
