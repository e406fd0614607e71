#include "core/cohort/model_store.h"
#include "core/pipeline/embedder.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/phantom_project.h"

#include <ranges>

namespace stainscope {

/// Against stand-ins for Slurm's commands. `./run test-slurm` uses the real ones.
class SubmitTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    Project project_;

    void install(const char* name, std::string_view script) const {
        writeFile(folder_ / "bin" / name, "#!/usr/bin/env bash\n" + std::string(script));
        permissions(folder_ / "bin" / name, std::filesystem::perms::owner_all);
    }

    [[nodiscard]] test::CommandResult submitTraining() const {
        return test::runCli({"--json", "submit", project_.folder, "--name", "m", "--folds", "2",
                             "--epochs", "1", "--sbatch=--mem=1G"});
    }

private Q_SLOTS:
    void initTestCase() {
        project_ = test::phantomProject(folder_ / "it's $HOME", 8);
        for (const Case& entry : project_.cases | std::views::drop(1))
            Embedder(project_, {}).embed(entry.id);
        qputenv("PATH", (folder_ / "bin").c_str() + (':' + qgetenv("PATH")));
        install("sbatch", readFile(test::sourceFolder() / "tests/slurm/stand-in-sbatch"));
        install("squeue", "cat \"$0.answer\" 2>/dev/null || true");
    }

    void saysWhatIsMissing() {
        QVERIFY(test::runCli({"submit", project_.folder, "--status"})
                    .messages.contains("Nothing has been submitted"));
        QVERIFY(test::runCli({"submit", project_.folder, "--epochs", "3"})
                    .messages.contains("requires --name"));
    }

    void submitsOnlyWhatTheCacheLacksAndNamesWhatFailed() {
        writeFile(folder_ / "bin/sbatch.kill", {});
        const auto result = submitTraining();
        QCOMPARE(result.status, 1);
        QVERIFY2(result.messages.contains("embed failed for case p0, CD20"), result.messages);
        const auto stages = result.json().at("stages");
        QCOMPARE(result.json().at("submitted"), 2 + 1 + 2 + 1);
        QCOMPARE(stages.at(0).at("done"), 1);
        QCOMPARE(stages.at(2).at("not_run"), 2);
        QVERIFY(exists(folder_ / "bin/sbatch.memory"));
    }

    void refusesWhileTasksAreQueued() {
        writeFile(folder_ / "bin/squeue.answer", "7 0 PD\n");
        QVERIFY(submitTraining().messages.contains("still wait or run"));
        QCOMPARE(test::runCli({"--json", "submit", project_.folder, "--status"})
                     .json()["stages"][0]["waiting"],
                 1);
        remove(folder_ / "bin/squeue.answer");
    }

    void resubmitsOnlyWhatDidNotSucceed() {
        remove(folder_ / "bin/sbatch.kill");
        const auto result = submitTraining();
        QVERIFY2(result.status == 0, result.messages);
        QCOMPARE(result.json().at("submitted"), 1 + 2 + 1);
        QCOMPARE(loadModel(project_, "m").folds.size(), 2);
    }

    void passesOnSlurmsRefusal() {
        install("sbatch", "echo 'invalid partition' >&2; exit 1");
        const auto result =
            test::runCli({"submit", project_.folder, "--name", "n", "--folds", "2"});
        QVERIFY2(result.messages.contains("sbatch failed: invalid partition"), result.messages);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::SubmitTest)
#include "submit_test.moc"
