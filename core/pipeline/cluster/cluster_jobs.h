#pragma once

#include "core/pipeline/cluster/submission.h"

#include <QStringList>

#include <string>
#include <vector>

namespace stainscope {

/// NotRun is for one that was cancelled before it began, as when an earlier stage failed.
enum class TaskState { Done, Running, Waiting, Failed, NotRun };

struct StageState {
    std::string name;
    /// By task.
    std::vector<TaskState> tasks;
    /// Sentences that name each failed task, its last words and its log.
    std::vector<std::string> failures;
};

using ClusterState = std::vector<StageState>;

std::size_t countTasks(const ClusterState& state, TaskState wanted);
bool isUnderWay(const ClusterState& state);

/// Of the latest submission. Throws an Error if there is none.
ClusterState clusterState(const Project& project);

struct ClusterRequest {
    /// Without it, the whole project is embedded.
    std::optional<TrainingRequest> training;
    /// What a compute node runs, to which the stage and the task's number are added.
    QStringList taskCommand;
    QStringList sbatchOptions;
};

/// Returns how many tasks it submitted. After the same request has partly failed, those are only
/// the ones that did not succeed. Throws an Error while earlier tasks wait or run.
std::size_t submitToCluster(const Project& project, const ClusterRequest& request,
                            const Progress& progress = {});

void cancelClusterJobs(const Project& project);

} // namespace stainscope
