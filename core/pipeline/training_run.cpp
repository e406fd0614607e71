#include "core/pipeline/training_run.h"

#include "core/base/error.h"
#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/pipeline/held_out_map.h"
#include "core/pipeline/side_by_side.h"

#include <QScopeGuard>
#include <QThread>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

/// Raise it when a change to training makes stored checkpoints and results stale.
constexpr int trainingVersion = 2;

/// Each network holds a case's activations, so memory limits how many train at once.
constexpr int maxNetworksAtOnce = 5;

std::filesystem::path workFolder(const Project& project, const TrainingCohort& cohort,
                                 const nn::Settings& settings) {
    return trainingFolder(project) / runKey(cohort, settings);
}

nn::Trainer trainerFor(const Project& project, const TrainingCohort& cohort,
                       const nn::Settings& settings, const nn::Device& device) {
    return {cohort.dataset, settings, device, workFolder(project, cohort, settings),
            cacheFolder(project) / "pretraining" /
                digest(record::pack(trainingVersion, cohort.key))};
}

void acquire(QLockFile& lock) {
    const std::filesystem::path folder = toPath(lock.fileName()).parent_path();
    makeFolder(folder);
    // A run may take days, so a lock is stale only when its program has died.
    lock.setStaleLockTime(0);
    if (lock.tryLock(0))
        return;
    if (lock.error() != QLockFile::LockFailedError)
        throw Error("Cannot write in {}.", folder.string());
    throw Error("The same training is already running. If it ran on another computer and has "
                "stopped, delete {}.",
                lock.fileName().toStdString());
}

/// One case is too little work to share between cores as well as separate networks do.
int networksAtOnce(const TrainingPlan& plan, const nn::Device& device) {
    const int count = static_cast<int>(plan.splits.size());
    return device.id == "cpu" ? std::min({QThread::idealThreadCount(), count, maxNetworksAtOnce})
                              : 1;
}

std::string trainNetwork(nn::Trainer& trainer, const std::filesystem::path& folder,
                         const TrainingPlan& plan, int index, const Progress& progress,
                         const EpochListener& onEpoch) {
    QLockFile lock(toQString(folder / std::format("fold-{}.lock", index)));
    acquire(lock);
    const Split& split = plan.splits[index];
    return trainer.train(index, {split.training, split.validation}, progress, onEpoch).weights;
}

nn::EnsembleWeights trainNetworks(const Project& project, const TrainingCohort& cohort,
                                  const nn::Settings& settings, const nn::Device& device,
                                  const Progress& progress, const EpochListener& onEpoch) {
    const std::filesystem::path folder = workFolder(project, cohort, settings);
    nn::Trainer trainer = trainerFor(project, cohort, settings, device);
    const int count = static_cast<int>(cohort.plan.splits.size());
    const int cores = QThread::idealThreadCount();
    const int atOnce = networksAtOnce(cohort.plan, device);

    std::mutex listening;
    const EpochListener inTurn = [&](const nn::EpochReport& report) {
        const std::scoped_lock lock(listening);
        if (onEpoch)
            onEpoch(report);
    };
    std::vector<std::string> folds(count);
    progress.report(0, "Training");
    // Threads that first use Torch later take on the count that was set last.
    const auto restore = qScopeGuard([&] { nn::setThreadCount(cores); });
    runSideBySide(count, atOnce, progress, [&](std::size_t i, const Progress& own) {
        nn::setThreadCount(cores / atOnce);
        folds[i] = trainNetwork(trainer, folder, cohort.plan, static_cast<int>(i), own, inTurn);
    });
    return {trainer.settings(), cohort.dataset.task, std::move(folds)};
}

std::vector<HeldOutCase> predictTestSets(const Project& project, const TrainingCohort& cohort,
                                         const std::string& key, nn::Ensemble& ensemble,
                                         const Progress& progress) {
    const TrainingPlan& plan = cohort.plan;
    std::vector<HeldOutCase> cases;
    for (int testSet = 0; testSet < plan.testSetCount(); ++testSet) {
        const int first = testSet * plan.networksPerTestSet;
        const auto networks = std::views::iota(first, first + plan.networksPerTestSet) |
                              std::ranges::to<std::vector>();
        const Patients& test = plan.splits[first].test;
        for (std::size_t i = 0; i < test.size(); ++i) {
            progress.step(testSet, plan.testSetCount()).step(i, test.size()).report(0, "Testing");
            auto [probabilities, byNetwork, attention] =
                ensemble.predictWithAttention(cohort.dataset.load(test[i]), networks);
            if (!std::ranges::all_of(probabilities, [](float p) { return std::isfinite(p); }))
                throw Error("The model's answer for case {} is not a number. Check its features.",
                            plan.caseIds[test[i]]);
            storeHeldOutMap(project, key,
                            {plan.caseIds[test[i]], cohort.patches[test[i]], std::move(attention)});
            cases.push_back({test[i],
                             testSet,
                             {plan.labels[test[i]], std::move(probabilities)},
                             std::move(byNetwork)});
        }
    }
    return cases;
}

} // namespace

std::filesystem::path trainingFolder(const Project& project) {
    return cacheFolder(project) / "training";
}

std::string runKey(const TrainingCohort& cohort, const nn::Settings& settings) {
    return digest(nlohmann::json{trainingVersion, cohort.key, settings}.dump());
}

std::optional<Evaluation> storedEvaluation(const Project& project, const TrainingCohort& cohort,
                                           const nn::Settings& settings) {
    try {
        return readEvaluation(readJson(workFolder(project, cohort, settings).concat(".json")),
                              cohort.plan.classes.size(), cohort.plan.caseIds.size());
    } catch (const Error&) {
        // Missing or damaged, as anything in the cache may be.
        return std::nullopt;
    }
}

void trainNetworkAlone(const Project& project, const TrainingCohort& cohort,
                       const nn::Settings& settings, int index, const nn::Device& device,
                       const Progress& progress) {
    if (index < 0 || index >= std::ssize(cohort.plan.splits))
        throw Error("The run has {} networks, so there is no network {}.",
                    cohort.plan.splits.size(), index + 1LL);
    const std::filesystem::path folder = workFolder(project, cohort, settings);
    nn::Trainer trainer = trainerFor(project, cohort, settings, device);
    const int cores = QThread::idealThreadCount();
    const auto restore = qScopeGuard([&] { nn::setThreadCount(cores); });
    nn::setThreadCount(cores / networksAtOnce(cohort.plan, device));
    progress.report(0, "Training");
    trainNetwork(trainer, folder, cohort.plan, index, progress, {});
}

TrainingRun::TrainingRun(const Project& project, const TrainingCohort& cohort,
                         nn::Settings settings)
    : project_(project), cohort_(cohort), settings_(std::move(settings)),
      folder_(workFolder(project, cohort, settings_)), lock_(toQString(folder_) + ".lock") {
    acquire(lock_);
}

TrainingRun::Result TrainingRun::trainAndTest(const nn::Device& device, const Progress& progress,
                                              const EpochListener& onEpoch) const {
    constexpr double trained = 0.98;
    nn::EnsembleWeights weights =
        trainNetworks(project_, cohort_, settings_, device, progress.slice(0, trained), onEpoch);
    nn::Ensemble ensemble(weights, device);
    return {std::move(weights),
            evaluate(predictTestSets(project_, cohort_, runKey(cohort_, settings_), ensemble,
                                     progress.slice(trained, 1)))};
}

void TrainingRun::finish(const Evaluation& evaluation) const {
    writeFile(std::filesystem::path(folder_).concat(".json"), nlohmann::json(evaluation).dump());
    // What cannot be removed is only cache.
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

} // namespace stainscope
