#pragma once

#include <QStringList>

#include <filesystem>
#include <string>
#include <vector>

// Slurm, through its own commands. Each throws an Error with Slurm's words if they fail.
namespace stainscope::slurm {

struct JobArray {
    std::string name;
    std::vector<int> tasks;
    /// Jobs that must succeed first. If one does not, this one is cancelled.
    QStringList after;
    /// The working folder, where each task's output goes to logName().
    std::filesystem::path folder;
    /// A program and its arguments, to which each task adds its number.
    QStringList command;
    /// The user's own, for sbatch.
    QStringList options;
};

struct QueuedTask {
    QString job;
    int task = 0;
    bool hasStarted = false;
};

std::string logName(const std::string& jobName, int task);

/// Returns the job's ID.
QString submit(const JobArray& array);

/// The tasks of that name which wait or run.
std::vector<QueuedTask> queued(const std::string& jobName);

void cancel(const QString& job);

} // namespace stainscope::slurm
