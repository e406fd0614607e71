#include "app/cli/commands.h"
#include "app/cli/training_options.h"
#include "core/io/files.h"
#include "core/pipeline/cluster/cluster_jobs.h"

#include <QCoreApplication>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <thread>

namespace stainscope::cli {
namespace {

constexpr auto taskCommandName = "cluster-task";

struct SubmitOptions : TrainingOptions {
    std::vector<std::string> forSbatch;
    bool status = false;
    bool cancel = false;
    bool wait = false;
};

struct TaskOptions {
    std::filesystem::path project;
    std::string stage;
    int task = 0;
};

ClusterRequest clusterRequest(Program& program, const Project& project,
                              const SubmitOptions& options) {
    ClusterRequest request{.taskCommand = {QCoreApplication::applicationFilePath(), "--device",
                                           QString::fromStdString(program.device), taskCommandName,
                                           toQString(absolute(project.folder))}};
    for (const std::string& option : options.forSbatch)
        request.sbatchOptions << QString::fromStdString(option);
    if (!options.request.modelName.empty()) {
        request.training = requestOf(options);
        TrainingPlan plan = planTraining(project, *request.training);
        announce(program.console, project, plan);
    }
    return request;
}

ClusterState finalState(const Project& project, const Progress& progress) {
    using namespace std::chrono_literals;
    // Every question costs Slurm's controller time, which a whole site shares.
    for (std::chrono::milliseconds pause = 500ms;; pause = std::min(pause * 5 / 4, 30'000ms)) {
        ClusterState state = clusterState(project);
        if (!isUnderWay(state))
            return state;
        const auto done = static_cast<double>(countTasks(state, TaskState::Done));
        const auto left = static_cast<double>(countTasks(state, TaskState::Running) +
                                              countTasks(state, TaskState::Waiting));
        progress.report(done / (done + left), "Waiting for the cluster");
        std::this_thread::sleep_for(pause);
    }
}

void print(Console& console, const ClusterState& state, std::size_t submitted) {
    using enum TaskState;
    static constexpr std::array columns{std::pair{"done", Done}, std::pair{"running", Running},
                                        std::pair{"waiting", Waiting}, std::pair{"failed", Failed},
                                        std::pair{"not_run", NotRun}};
    ResultTable table{.header = {"stage"}};
    table.header.append_range(columns | std::views::keys);
    auto stages = nlohmann::json::array();
    for (const StageState& stage : state) {
        auto& row = table.rows.emplace_back(1, stage.name);
        stages.push_back({{"stage", stage.name}, {"failures", stage.failures}});
        for (const auto& [name, wanted] : columns) {
            const auto count = std::ranges::count(stage.tasks, wanted);
            row.emplace_back(static_cast<double>(count));
            stages.back()[name] = count;
        }
        for (const std::string& failure : stage.failures)
            console.message(failure);
    }
    console.result({{"submitted", submitted}, {"stages", stages}}, table);
}

void submit(Program& program, const SubmitOptions& options) {
    const Project project = loadProject(options.project);
    Console& console = program.console;
    std::size_t submitted = 0;
    if (options.cancel) {
        cancelClusterJobs(project);
    } else if (!options.status) {
        submitted =
            submitToCluster(project, clusterRequest(program, project, options), console.progress());
        console.message(submitted > 0 ? std::format("Tasks submitted: {}.", submitted)
                                      : "Every slide is embedded and aligned already.");
    }
    const ClusterState state =
        options.wait ? finalState(project, console.progress()) : clusterState(project);
    print(console, state, submitted);
    program.someCaseFailed =
        !options.cancel &&
        countTasks(state, TaskState::Failed) + countTasks(state, TaskState::NotRun) > 0;
    if (program.someCaseFailed && !isUnderWay(state))
        console.message("Submit the same again to rerun only the tasks that did not succeed.");
}

} // namespace

void addClusterCommands(Program& program) {
    const auto options = std::make_shared<SubmitOptions>();
    CLI::App& command = *program.app.add_subcommand(
        "submit", "Embed by slide and train by fold on a Slurm cluster; reruns only what failed");
    addModelOptions(command, *options);
    auto* name = command.get_option("--name")->required(false);
    addTrainingOptions(command, *options);
    const auto isProgramWide = [&](const CLI::Option& option) {
        return program.app.get_option_no_throw(option.get_name()) != nullptr;
    };
    // Otherwise a forgotten --name would leave the user waiting for a model.
    for (CLI::Option* option : command.get_options())
        if (option != name && option->nonpositional() && !isProgramWide(*option))
            option->needs(name);
    command
        .add_option("--sbatch", options->forSbatch,
                    "An option for sbatch, such as --sbatch=--mem=16G; may be repeated")
        ->allow_extra_args(false);
    auto* status = command.add_flag("--status", options->status, "Only report the tasks' state");
    command.add_flag("--cancel", options->cancel, "Stop the tasks")->excludes(status);
    command.add_flag("--wait", options->wait, "Return when all tasks have ended");
    command.callback([&program, options] { submit(program, *options); });

    const auto task = std::make_shared<TaskOptions>();
    CLI::App& onNode = *program.app.add_subcommand(taskCommandName, "What submit runs")->group("");
    onNode.add_option("PROJECT", task->project)->required();
    onNode.add_option("STAGE", task->stage)->required();
    onNode.add_option("TASK", task->task)->required();
    onNode.callback([&program, task] {
        runClusterTask(loadProject(task->project), task->stage, task->task, program.runtime(),
                       program.console.progress());
    });
}

} // namespace stainscope::cli
