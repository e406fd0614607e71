#include "core/pipeline/cluster/cluster_jobs.h"

#include "core/base/error.h"
#include "core/cohort/file_lock.h"
#include "core/io/files.h"
#include "core/pipeline/cluster/slurm.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace stainscope {
namespace {

std::string jobName(const Submission& submission, const ClusterStage& stage) {
    return std::format("stainscope-{}-{}", stage.name, submission.id);
}

Submission latestSubmission(const Project& project) {
    if (auto submission = loadSubmission(project))
        return *std::move(submission);
    throw Error("Nothing has been submitted for the project in {}.", project.folder.string());
}

std::string lastWords(const std::filesystem::path& log) {
    const QString line = QString::fromStdString(readFile(log)).trimmed().section('\n', -1);
    // Ours and Slurm's both say so. Anything else is progress, after which the task was killed.
    return line.contains("error", Qt::CaseInsensitive) ? line.toStdString()
                                                       : "It was stopped from outside.";
}

StageState stateOf(const Project& project, const Submission& submission,
                   const ClusterStage& stage) {
    // The queue is read first, or a task that ends meanwhile would seem to have failed.
    const std::string name = jobName(submission, stage);
    const auto queue = slurm::queued(name);
    StageState state{.name = stage.name};
    for (int task = 0; task < stage.taskCount(); ++task) {
        const auto queued = std::ranges::find(queue, task, &slurm::QueuedTask::task);
        const auto log = clusterFolder(project) / slurm::logName(name, task);
        if (queued != queue.end()) {
            state.tasks.push_back(queued->hasStarted ? TaskState::Running : TaskState::Waiting);
        } else if (hasTaskSucceeded(project, stage, task)) {
            state.tasks.push_back(TaskState::Done);
        } else if (exists(log)) {
            state.tasks.push_back(TaskState::Failed);
            const bool hasMore = task + stage.taskCount() < std::ssize(stage.items);
            state.failures.push_back(std::format(
                "{} failed for {}{}. {} See {}", stage.name, stage.items[task].title,
                hasMore ? " or a later one of its task" : "", lastWords(log), log.string()));
        } else {
            state.tasks.push_back(TaskState::NotRun);
        }
    }
    return state;
}

/// The latest one, if it is of the same request and has tasks left.
std::optional<Submission> unfinishedSubmission(const Project& project,
                                               const ClusterRequest& request) {
    auto latest = loadSubmission(project);
    if (!latest)
        return std::nullopt;
    const ClusterState state = clusterState(project);
    if (isUnderWay(state))
        throw Error("Tasks of this project still wait or run. Follow them with --status, or stop "
                    "them with --cancel.");
    const bool hasTasksLeft =
        countTasks(state, TaskState::Failed) + countTasks(state, TaskState::NotRun) > 0;
    if (hasTasksLeft && latest->scope == submissionScope(project, request.training))
        return latest;
    return std::nullopt;
}

} // namespace

std::size_t countTasks(const ClusterState& state, TaskState wanted) {
    return std::ranges::count(state | std::views::transform(&StageState::tasks) | std::views::join,
                              wanted);
}

bool isUnderWay(const ClusterState& state) {
    return countTasks(state, TaskState::Running) + countTasks(state, TaskState::Waiting) > 0;
}

ClusterState clusterState(const Project& project) {
    const Submission submission = latestSubmission(project);
    ClusterState state;
    for (const ClusterStage& stage : submission.stages)
        state.push_back(stateOf(project, submission, stage));
    return state;
}

std::size_t submitToCluster(const Project& project, const ClusterRequest& request,
                            const Progress& progress) {
    const FileLock lock(clusterFolder(project));
    auto submission = unfinishedSubmission(project, request);
    if (!submission) {
        submission = planSubmission(project, request.training, progress);
        saveSubmission(project, *submission);
    }

    std::size_t submitted = 0;
    QStringList earlierJobs;
    for (const ClusterStage& stage : submission->stages) {
        slurm::JobArray array{.name = jobName(*submission, stage),
                              .after = stage.needsEarlierStages ? earlierJobs : QStringList(),
                              .folder = clusterFolder(project),
                              .command = request.taskCommand,
                              .options = request.sbatchOptions};
        array.command << QString::fromStdString(stage.name);
        for (int task = 0; task < stage.taskCount(); ++task)
            if (!hasTaskSucceeded(project, stage, task)) {
                remove(array.folder / slurm::logName(array.name, task));
                array.tasks.push_back(task);
            }
        if (!array.tasks.empty())
            earlierJobs << slurm::submit(array);
        submitted += array.tasks.size();
    }
    return submitted;
}

void cancelClusterJobs(const Project& project) {
    const Submission submission = latestSubmission(project);
    for (const ClusterStage& stage : submission.stages | std::views::reverse)
        if (const auto queue = slurm::queued(jobName(submission, stage)); !queue.empty())
            slurm::cancel(queue.front().job);
}

} // namespace stainscope
