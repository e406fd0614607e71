#include "core/nn/training/trainer.h"

#include "core/base/auc.h"
#include "core/base/error.h"
#include "core/nn/tensors.h"
#include "core/nn/training/case_store.h"
#include "core/nn/training/edge_likeness.h"
#include "core/nn/training/fold_checkpoint.h"
#include "core/nn/training/learner.h"
#include "core/nn/training/schedule.h"

#include <ATen/ATen.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cmath>

namespace stainscope::nn {
namespace {

using Cases = std::span<const std::size_t>;

/// A step's cases go through the network in batches of about this size, which bounds its memory.
constexpr std::int64_t batchNodes = 4096;
constexpr std::size_t batchCases = 32;

Settings suitedToCohort(Settings settings, std::size_t cases) {
    checkSettings(settings);
    if (settings.width == 0)
        settings.width = static_cast<int>(std::clamp(std::bit_floor(cases / 4), 32UZ, 128UZ));
    return settings;
}

void checkIsNumber(double loss, int fold, int epoch) {
    if (!std::isfinite(loss))
        throw Error("The loss turned NaN in epoch {} of fold {}, so training stopped. The features "
                    "may hold extreme values, or the learning rate may be too high.",
                    epoch, fold + 1);
}

void addValidationFigures(EpochReport& report, const at::Tensor& logits,
                          const std::vector<int>& labels) {
    const at::Tensor truth = toTensor(labels).to(at::kLong);
    report.validationLoss = at::cross_entropy_loss(logits, truth).item<double>();
    checkIsNumber(report.validationLoss, report.fold, report.epoch);
    report.validationAccuracy = logits.argmax(1).eq(truth).mean(at::kDouble).item<double>();
    std::vector<Outcome> outcomes;
    for (const at::Tensor& probabilities : logits.softmax(1).unbind())
        outcomes.push_back({labels[outcomes.size()], toVector<float>(probabilities)});
    report.validationAuc = auc(outcomes);
}

} // namespace

struct Trainer::Run {
    Run(Dataset cohort, const Settings& asked, const Device& where, std::filesystem::path work,
        std::filesystem::path shared)
        : dataset(std::move(cohort)), settings(suitedToCohort(asked, dataset.labels.size())),
          device(where.id), folder(std::move(work)),
          sharedFolder(shared.empty() ? folder : std::move(shared)),
          store(dataset, settings, device, folder / "graphs") {}

    FoldCheckpoint checkpointOf(int fold, const FoldCases& cases) const {
        const Task& task = dataset.task;
        const auto inputs = nlohmann::json::array({settings, task.featureWidth, task.classes.size(),
                                                   task.stains.size(), dataset.labels,
                                                   cases.training, cases.validation});
        return FoldCheckpoint({folder / std::format("fold-{}.safetensors", fold), inputs.dump()});
    }

    /// Also builds the graphs that are missing, which is what takes the time.
    FeatureMoments momentsOf(Cases training, const Progress& progress) {
        FeatureMoments moments(dataset.task);
        for (std::size_t done = 0; done < training.size(); ++done) {
            const Progress step = progress.step(done, training.size());
            step.report(0);
            moments.add(store.get(training[done], step).nodes);
        }
        return moments;
    }

    /// `progress` only cancels.
    void forEachBatch(Cases cases, EdgeLikeness& likeness, const Progress& progress,
                      const BatchVisitor& visit) {
        const Progress cancellable([&](double, std::string_view) { progress.throwIfCancelled(); });
        while (!cases.empty()) {
            progress.throwIfCancelled();
            std::vector<CaseGraph> graphs;
            for (std::int64_t nodes = 0;
                 nodes < batchNodes && graphs.size() < std::min(batchCases, cases.size());) {
                const std::size_t index = cases[graphs.size()];
                likeness.addTo(graphs.emplace_back(store.get(index, cancellable)), index);
                nodes += graphs.back().nodes.features.size(0);
            }
            visit(makeBatch(graphs, dataset.task, device),
                  pick(dataset.labels, cases.first(graphs.size())));
            cases = cases.subspan(graphs.size());
        }
    }

    std::size_t stepsPerEpoch(Cases training) const {
        return (training.size() + settings.casesPerStep - 1) / settings.casesPerStep;
    }

    EpochReport learnEpoch(Learner& learner, EdgeLikeness& likeness, Cases training, int fold,
                           int epoch, const Progress& progress) {
        // Each epoch has its own numbers, so a resumed run needs no generator's state.
        Random random{settings.seed, static_cast<std::uint64_t>(fold),
                      static_cast<std::uint64_t>(epoch)};
        const auto drawn = drawEpoch(training, dataset.labels, random);
        const std::size_t steps = stepsPerEpoch(training);
        double loss = 0;
        for (std::size_t step = 0; step < steps; ++step) {
            progress.step(step, steps).report(0);
            const Cases cases(drawn.data() + step * drawn.size() / steps,
                              drawn.data() + (step + 1) * drawn.size() / steps);
            forEachBatch(cases, likeness, progress,
                         [&](const Batch& batch, const std::vector<int>& labels) {
                             loss += learner.accumulate(batch, labels, cases.size(), random);
                         });
            checkIsNumber(loss, fold, epoch);
            learner.step();
        }
        return {fold, epoch, loss / static_cast<double>(drawn.size())};
    }

    /// Not calibrated.
    at::Tensor logitsOf(const FoldModel& model, EdgeLikeness& likeness, Cases cases,
                        const Progress& progress) {
        const at::NoGradGuard notRecording;
        model.network->eval();
        std::vector<at::Tensor> logits;
        forEachBatch(cases, likeness, progress, [&](const Batch& batch, const std::vector<int>&) {
            logits.push_back(model.network->forward(model.standardised(batch), {}).logits.cpu());
        });
        return at::cat(logits);
    }

    std::string calibrated(const std::string& weights, Cases validation, const Progress& progress) {
        FoldModel model(settings, dataset.task, device);
        model.adopt(fromSafetensors(weights));
        EdgeLikeness likeness(model);
        model.calibration.fit(logitsOf(model, likeness, validation, progress),
                              pick(dataset.labels, validation));
        return toSafetensors(model.state());
    }

    /// Empty unless the network is one that is fitted in one go, which then counts as an epoch.
    std::optional<TrainedFold> solve(const FoldModel& model, EdgeLikeness& likeness, int fold,
                                     const FoldCases& cases, const Progress& progress) {
        const auto sourceOf = [&](Cases some) -> CaseSource {
            return [&, some](const BatchVisitor& visit) {
                forEachBatch(some, likeness, progress,
                             [&](const Batch& batch, const std::vector<int>& labels) {
                                 visit(model.standardised(batch), labels);
                             });
            };
        };
        if (!model.network->solve(sourceOf(cases.training), sourceOf(cases.validation)))
            return {};
        EpochReport report{fold, 1};
        addValidationFigures(report, logitsOf(model, likeness, cases.training, progress),
                             pick(dataset.labels, cases.training));
        report.trainingLoss = report.validationLoss;
        addValidationFigures(report, logitsOf(model, likeness, cases.validation, progress),
                             pick(dataset.labels, cases.validation));
        return TrainedFold{toSafetensors(model.state()), {report}};
    }

    /// Goes on from `saved` until training should stop.
    TrainedFold learn(int fold, const FoldCases& cases, FoldProgress saved,
                      FoldCheckpoint& checkpoint, const Progress& progress,
                      const std::function<void(const EpochReport&)>& onEpoch) {
        Random random{settings.seed, static_cast<std::uint64_t>(fold)};
        Learner learner(settings, dataset.task, device,
                        momentsOf(cases.training, progress.slice(0, 0.03)),
                        stepsPerEpoch(cases.training), random);
        if (learner.result().siamese)
            trainSiamese(learner.result(), settings, store, cases.training, sharedFolder,
                         progress.slice(0.03, 0.05));
        EdgeLikeness likeness(learner.result());
        if (auto solved = solve(learner.result(), likeness, fold, cases, progress)) {
            onEpoch(solved->epochs.front());
            return std::move(*solved);
        }
        if (!saved.trained.epochs.empty())
            for (const auto& [name, tensor] : learner.state().tensors)
                tensor.detach().copy_(saved.learner.tensors.at(name));
        saved.learner = {};

        auto& [weights, epochs] = saved.trained;
        double done = 0.05;
        for (int epoch = static_cast<int>(epochs.size()) + 1;; ++epoch) {
            const int epochsLeft = std::min(settings.maxEpochs - epoch + 1,
                                            settings.patience - epochsWithoutGain(epochs));
            if (epochsLeft <= 0)
                return std::move(saved.trained);
            // When it will stop is unknown, so expect a few more gains.
            const double share = (1 - done) / std::min(settings.maxEpochs - epoch + 1,
                                                       epochsLeft + settings.patience);
            EpochReport report = learnEpoch(learner, likeness, cases.training, fold, epoch,
                                            progress.slice(done, done + share));
            done += share;
            addValidationFigures(report,
                                 logitsOf(learner.result(), likeness, cases.validation, progress),
                                 pick(dataset.labels, cases.validation));
            epochs.push_back(report);
            if (bestEpoch(epochs, settings.selection) + 1 == epochs.size())
                weights = toSafetensors(learner.result().state());
            checkpoint.offer(saved.trained, learner.state());
            onEpoch(report);
        }
    }

    Dataset dataset;
    Settings settings;
    at::Device device;
    std::filesystem::path folder;
    std::filesystem::path sharedFolder;
    CaseStore store;
};

Trainer::Trainer(Dataset dataset, const Settings& settings, const Device& device,
                 std::filesystem::path workFolder, std::filesystem::path sharedFolder)
    : run_(std::make_unique<Run>(std::move(dataset), settings, device, std::move(workFolder),
                                 std::move(sharedFolder))) {}

Trainer::~Trainer() = default;

const Settings& Trainer::settings() const {
    return run_->settings;
}

TrainedFold Trainer::train(int fold, const FoldCases& cases, const Progress& progress,
                           const std::function<void(const EpochReport&)>& onEpoch) {
    if (cases.training.empty() || cases.validation.empty())
        throw Error("Fold {} needs cases both to learn from and to validate on.", fold + 1);
    FoldCheckpoint checkpoint = run_->checkpointOf(fold, cases);
    FoldProgress saved = checkpoint.read(fold);
    const auto tell = [&](const EpochReport& report) {
        if (onEpoch)
            onEpoch(report);
    };
    std::ranges::for_each(saved.trained.epochs, tell);
    if (saved.finished())
        return std::move(saved.trained);

    TrainedFold trained = run_->learn(fold, cases, std::move(saved), checkpoint, progress, tell);
    trained.weights = run_->calibrated(trained.weights, cases.validation, progress);
    checkpoint.offer(trained, {});
    progress.report(1);
    return trained;
}

} // namespace stainscope::nn
