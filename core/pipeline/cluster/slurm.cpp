#include "core/pipeline/cluster/slurm.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/io/text.h"

#include <QProcess>

#include <format>
#include <ranges>

namespace stainscope::slurm {
namespace {

QString run(const QString& program, const QStringList& arguments) {
    auto environment = QProcessEnvironment::systemEnvironment();
    // People set these to filter their own view of the queue, which would hide our jobs.
    for (const QString& name : environment.keys())
        if (name.startsWith("SQUEUE_") || name.startsWith("SCANCEL_"))
            environment.remove(name);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    if (!process.waitForFinished(-1) && process.error() == QProcess::FailedToStart)
        throw Error("There is no {} here. Run this on a machine from which Slurm takes jobs.",
                    program.toStdString());
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        throw Error("{} failed: {}", program.toStdString(),
                    trimmed(process.readAllStandardError().toStdString()));
    return QString::fromUtf8(process.readAllStandardOutput()).trimmed();
}

/// Such as "0-3,7".
std::string asRanges(const std::vector<int>& tasks) {
    const auto follows = [](int before, int task) { return task == before + 1; };
    return joined(tasks | std::views::chunk_by(follows) | std::views::transform([](auto run) {
                      return std::format("{}-{}", run.front(), run.back());
                  }),
                  ",");
}

} // namespace

std::string logName(const std::string& jobName, int task) {
    return std::format("{}-{}.log", jobName, task);
}

QString submit(const JobArray& array) {
    // The command comes as the script's arguments, so no name is ever read by a shell.
    const auto script = array.folder / "task.sh";
    writeFile(script, "#!/bin/sh\nexec \"$@\" \"$SLURM_ARRAY_TASK_ID\"\n");

    const QString name = QString::fromStdString(array.name);
    // Slurm takes % for a placeholder in the whole path, even in a part that --chdir gave.
    const QString log = toQString(array.folder).replace("%", "%%") + '/' + name + "-%a.log";
    QStringList arguments = array.options;
    arguments << "--parsable" << "--job-name=" + name
              << "--array=" + QString::fromStdString(asRanges(array.tasks))
              << "--chdir=" + toQString(array.folder) << "--output=" + log;
    if (!array.after.isEmpty())
        arguments << "--dependency=afterok:" + array.after.join(':') << "--kill-on-invalid-dep=yes";
    // The answer is "ID" or "ID;cluster".
    return run("sbatch", arguments << toQString(script) << array.command)
        .section('\n', -1)
        .section(';', 0, 0);
}

std::vector<QueuedTask> queued(const std::string& jobName) {
    const QString lines = run("squeue", {"--noheader", "--all", "--array", "--format=%F %K %t",
                                         "--name=" + QString::fromStdString(jobName)});
    std::vector<QueuedTask> tasks;
    for (const QString& line : lines.split('\n', Qt::SkipEmptyParts))
        tasks.push_back(
            {line.section(' ', 0, 0), line.section(' ', 1, 1).toInt(), !line.endsWith(" PD")});
    return tasks;
}

void cancel(const QString& job) {
    run("scancel", {"--quiet", job});
}

} // namespace stainscope::slurm
