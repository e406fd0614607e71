// Embeds and trains through a real Slurm, killing a task of each on the way, and compares the model
// with a local run's. `./run test-slurm` starts it beside a Slurm of its own.

#include "core/base/error.h"
#include "core/cohort/model_store.h"
#include "tests/support/command_line.h"
#include "tests/support/phantom_project.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QThread>

#include <iostream>

namespace stainscope {
namespace {

using Arguments = std::vector<std::filesystem::path>;

void require(bool holds, std::string_view what, const test::CommandResult& result = {}) {
    if (!holds)
        throw Error("Not so: {}.\n{}{}", what, result.output.toStdString(),
                    result.messages.toStdString());
    std::cout << "So: " << what << ".\n" << std::flush;
}

void killWhenItRuns(const test::ScratchFolder& folder, const QString& task) {
    const QString ownTask =
        QString("cluster-task .*/%1/.* %2$").arg(toQString(folder.path().filename()), task);
    const QDeadlineTimer deadline(std::chrono::minutes(10));
    while (QProcess::execute("pkill", {"-KILL", "--full", ownTask}) != 0) {
        if (deadline.hasExpired())
            throw Error("The task {} never ran.", task.toStdString());
        QThread::msleep(30);
    }
}

int countOf(const test::CommandResult& result, std::string_view stage, const char* state) {
    for (const nlohmann::json& row : result.json().at("stages"))
        if (row.at("stage") == stage)
            return row.at(state);
    return 0;
}

void check() {
    constexpr int cases = 12;
    const test::ScratchFolder folder;
    const Project remote = test::phantomProject(folder / "a 100%j lab's $HOME", cases);
    const Project local = test::phantomProject(folder / "local", cases);
    const auto training = [](const char* command, const Project& project) {
        return Arguments{"--json",  command, project.folder, "--name", "m",
                         "--folds", "3",     "--epochs",     "20"};
    };
    const auto submit = [&] { return test::runCli(training("submit", remote)); };
    const auto wait = [&] {
        return test::runCli({"--json", "submit", remote.folder, "--status", "--wait"});
    };

    auto result = submit();
    require(result.status == 0 && result.json().at("submitted") == 3 * cases + 3 + 1,
            "a task is submitted for each slide, case and network, and one to save", result);
    require(submit().status != 0, "a second submission is refused meanwhile");
    killWhenItRuns(folder, "embed 15");
    result = wait();
    require(result.status != 0 && countOf(result, "embed", "failed") == 1 &&
                countOf(result, "embed", "done") == 2 * cases - 1 &&
                countOf(result, "train", "not_run") == 3,
            "the killed slide is reported, and training does not start", result);
    std::cout << result.messages.toStdString();

    result = submit();
    require(result.json().at("submitted") == 1 + 3 + 1, "only that slide is embedded again",
            result);
    killWhenItRuns(folder, "train 1");
    result = wait();
    require(countOf(result, "train", "failed") == 1 && countOf(result, "train", "done") == 2,
            "the killed network is reported", result);

    result = submit();
    require(result.json().at("submitted") == 1 + 1, "only that network is trained again", result);
    result = wait();
    require(result.status == 0, "every task succeeds", result);

    result = test::runCli(training("train", local));
    require(result.status == 0, "a local run succeeds", result);
    const ModelBundle ours = loadModel(remote, "m");
    const ModelBundle theirs = loadModel(local, "m");
    require(ours.folds == theirs.folds && ours.card.evaluation == theirs.card.evaluation,
            "its weights and test figures are the cluster's, bit for bit");
}

} // namespace
} // namespace stainscope

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    stainscope::check();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
