#include "core/pipeline/cluster/submission.h"

#include "core/base/error.h"
#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/pipeline/slide_embedding.h"
#include "core/pipeline/training.h"

#include <QUuid>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <ranges>

namespace stainscope {

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClusterItem, caseId, index, title)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClusterStage, name, items, needsEarlierStages)
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Slurm's default MaxArraySize allows no more.
constexpr std::size_t maxTasks = 1000;

std::filesystem::path submissionPath(const Project& project) {
    return clusterFolder(project) / "submission.json";
}

std::filesystem::path successPath(const Project& project, const ClusterStage& stage, int task) {
    return clusterFolder(project) / std::format("{}-{}.done", stage.name, task);
}

std::vector<ClusterStage> preparingStages(const Project& project,
                                          const std::vector<std::string>& caseIds,
                                          const Progress& progress) {
    ClusterStage embed{.name = "embed"};
    ClusterStage align{.name = "align"};
    for (const auto& [done, id] : std::views::enumerate(caseIds)) {
        progress.step(done, caseIds.size()).report(0, "Checking the slides");
        for (int index = 0; const SlideEntry& slide : project.findCase(id).slides) {
            if (!isSlideEmbedded(project, slide))
                embed.items.push_back({id, index, std::format("case {}, {}", id, slide.stain)});
            ++index;
        }
        if (const CaseSlides opened = openCase(project, id);
            opened.slides.size() > 1 && !opened.isPrepared())
            align.items.push_back({.caseId = id, .title = "case " + id});
    }
    if (!embed.items.empty())
        loadProjectEncoder(project, {}, progress.slice(1, 1));
    return {embed, align};
}

std::vector<ClusterStage> trainingStages(const TrainingPlan& plan) {
    ClusterStage train{.name = "train", .needsEarlierStages = true};
    for (int index = 0; index < std::ssize(plan.splits); ++index)
        train.items.push_back({.index = index, .title = std::format("network {}", index + 1)});
    return {train, {"save", {{.title = "testing and saving the model"}}, true}};
}

void runItem(const Project& project, const Submission& submission, const std::string& stage,
             const ClusterItem& item, const Runtime& runtime, const Progress& progress) {
    if (stage == "embed") {
        const auto& slides = project.findCase(item.caseId).slides;
        if (item.index >= std::ssize(slides))
            throw Error("Case {} has lost a slide since it was submitted.", item.caseId);
        embedSlide(project, slides[item.index], runtime, progress);
    } else if (stage == "align") {
        prepareCase(project, openCase(project, item.caseId), progress);
    } else if (stage == "train") {
        trainOneNetwork(project, submission.training.value(), item.index, runtime, progress);
    } else {
        trainModel(project, submission.training.value(), runtime, progress);
    }
}

} // namespace

int ClusterStage::taskCount() const {
    return static_cast<int>(std::min(items.size(), maxTasks));
}

std::string submissionScope(const Project& project,
                            const std::optional<TrainingRequest>& training) {
    const ProjectSettings& settings = project.settings;
    nlohmann::json parts = {training, settings.encoder, settings.patchMpp, settings.minTissueShare,
                            settings.onlyFloat32};
    for (const Case& entry : project.cases)
        parts.push_back({entry.id, entry.label, entry.columns, entry.slides.size()});
    return digest(parts.dump());
}

Submission planSubmission(const Project& project, const std::optional<TrainingRequest>& training,
                          const Progress& progress) {
    Submission submission{.id = QUuid::createUuid().toString(QUuid::Id128).left(8).toStdString(),
                          .scope = submissionScope(project, training),
                          .training = training};
    if (training) {
        const TrainingPlan plan = planTraining(project, *training);
        plan.requireNoProblems();
        if (!nn::usesNuclei(training->settings.architecture))
            submission.stages = preparingStages(project, plan.caseIds, progress);
        submission.stages.append_range(trainingStages(plan));
    } else {
        submission.stages = preparingStages(project,
                                            project.cases | std::views::transform(&Case::id) |
                                                std::ranges::to<std::vector>(),
                                            progress);
    }
    std::erase_if(submission.stages, [](const ClusterStage& stage) { return stage.items.empty(); });
    return submission;
}

std::filesystem::path clusterFolder(const Project& project) {
    return std::filesystem::absolute(cacheFolder(project) / "cluster");
}

std::optional<Submission> loadSubmission(const Project& project) {
    if (!exists(submissionPath(project)))
        return std::nullopt;
    const nlohmann::json stored = readJson(submissionPath(project));
    Submission submission{.id = stored.at("id"), .scope = stored.at("scope")};
    stored.at("stages").get_to(submission.stages);
    if (!stored.at("training").is_null())
        stored.at("training").get_to(submission.training.emplace());
    return submission;
}

void saveSubmission(const Project& project, const Submission& submission) {
    remove_all(clusterFolder(project));
    writeJson(submissionPath(project), {{"id", submission.id},
                                        {"scope", submission.scope},
                                        {"training", submission.training},
                                        {"stages", submission.stages}});
}

void runClusterTask(const Project& project, const std::string& stage, int task,
                    const Runtime& runtime, const Progress& progress) {
    const Submission submission = loadSubmission(project).value_or(Submission());
    const auto found = std::ranges::find(submission.stages, stage, &ClusterStage::name);
    if (found == submission.stages.end() || task < 0 || task >= found->taskCount())
        throw Error("The latest submission has no {} task {}. Submit the work again.", stage, task);

    // One bad slide must not hold up the others of its task.
    std::optional<Error> failure;
    const auto items =
        found->items | std::views::drop(task) | std::views::stride(found->taskCount());
    for (const auto& [done, item] : std::views::enumerate(items)) {
        try {
            runItem(project, submission, stage, item, runtime, progress.step(done, items.size()));
        } catch (const Error& error) {
            failure = error;
        }
    }
    if (failure)
        throw Error(*failure);
    writeFile(successPath(project, *found, task), {});
}

bool hasTaskSucceeded(const Project& project, const ClusterStage& stage, int task) {
    return exists(successPath(project, stage, task));
}

} // namespace stainscope
