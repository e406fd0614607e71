#pragma once

#include "core/base/progress.h"
#include "core/pipeline/embedder.h"
#include "core/pipeline/training_plan.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// A slide to embed, a case to align, a network to train or the model to save.
struct ClusterItem {
    std::string caseId;
    /// Of the slide in its case, or of the network.
    int index = 0;
    /// For messages.
    std::string title;
};

/// One job array. Task t does the items t, t + taskCount(), and so on.
struct ClusterStage {
    /// embed, align, train or save.
    std::string name;
    std::vector<ClusterItem> items;
    bool needsEarlierStages = false;

    [[nodiscard]] int taskCount() const;
};

/// A project's work as it was divided among a cluster's tasks.
struct Submission {
    /// Random, so that job names say nothing of the project.
    std::string id;
    /// Equal for the same request on the same cases.
    std::string scope;
    std::optional<TrainingRequest> training;
    /// None is empty.
    std::vector<ClusterStage> stages;
};

std::string submissionScope(const Project& project, const std::optional<TrainingRequest>& training);

/// Leaves out the slides and alignments that the cache has. Downloads the encoder, since compute
/// nodes often have no network.
Submission planSubmission(const Project& project, const std::optional<TrainingRequest>& training,
                          const Progress& progress = {});

/// In the cache: the latest submission, and its tasks' logs.
std::filesystem::path clusterFolder(const Project& project);
std::optional<Submission> loadSubmission(const Project& project);
/// Removes what the one before it left.
void saveSubmission(const Project& project, const Submission& submission);

/// What a compute node does, for the latest submission.
void runClusterTask(const Project& project, const std::string& stage, int task,
                    const Runtime& runtime, const Progress& progress = {});
bool hasTaskSucceeded(const Project& project, const ClusterStage& stage, int task);

} // namespace stainscope
