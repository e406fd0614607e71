#include "core/cohort/pseudonyms.h"
#include "core/pipeline/measure/dab_thresholds.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/trained_project.h"

using namespace stainscope;
using namespace stainscope::test;

class MeasureCommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void scoresFociAndMeasuresDabInThem() {
        const ScratchFolder root;
        const auto truth = phantom::writeCase(
            {.seed = 5, .positive = true, .stains = {"H&E", "CD20"}}, root / "slides", "Meyer77");
        const auto project = root / "project";
        RUN_CLI(made, "init", project, "--slides", root / "slides", "--encoder", "builtin");
        QVERIFY(runCli({"dab", project, "--region", "Focus"}).messages.contains("nothing"));

        RUN_CLI(scored, "focus-score", project, "--save", "--json", "--out", root / "score.csv");
        const nlohmann::json score = scored.json().at(0);
        QCOMPARE(score.at("focus_count").get<std::size_t>(), truth.foci.size());
        QCOMPARE(score.at("outlines"), "proposed");
        QCOMPARE_GE(score.at("foci").at(0).at("lymphocytes").get<int>(), 50);
        RUN_CLI(again, "focus-score", project, "--save", "--json");
        QCOMPARE(again.json(), scored.json());

        RUN_CLI(all, "dab", project, "--json", "--threshold", "cd20=0.3", "--save");
        RUN_CLI(foci, "dab", project, "--json", "--region", "focus", "--out", root / "dab.csv");
        QCOMPARE(all.json().size(), 1U);
        QCOMPARE(foci.json().size(), truth.foci.size());
        QCOMPARE(foci.json()[0].at("threshold"), 0.3);
        QCOMPARE_GT(foci.json()[0].at("area_share").get<double>(),
                    2 * all.json()[0].at("area_share").get<double>());

        const std::string pseudonym = Anonymiser(loadProject(project)).caseName("Meyer77");
        for (const char* name : {"score.csv", "dab.csv"}) {
            const std::string written = readFile(root / name);
            QVERIFY(written.contains(pseudonym) && !written.contains("Meyer"));
        }
        for (const char* bad : {"H&E=0.3", "CD20=brown", "9"})
            QCOMPARE_NE(runCli({"dab", project, "--threshold", bad, "--save"}).status, 0);
        QCOMPARE(loadDabThresholds(loadProject(project)).of("CD20"), 0.3);
    }

    void correlatesAttentionWithDab() {
        const ScratchFolder root;
        const Project project = trainedProject(root.path());
        RUN_CLI(compared, "attention-dab", project.folder, "--model", "m", "--case", "p1", "--json",
                "--out", root / "patches.csv", "--figure", root / "plot.svg");
        const nlohmann::json row = compared.json().at(0);
        QCOMPARE(row.at("stain"), "CD20");
        QCOMPARE_LE(std::abs(row.at("spearman").get<double>()), 1);
        QCOMPARE(readTable(root / "patches.csv").rows.size(),
                 row.at("compared").get<std::size_t>());
        QVERIFY(readFile(root / "plot.svg").contains("Attention against DAB"));
    }
};

QTEST_GUILESS_MAIN(MeasureCommandsTest)
#include "measure_commands_test.moc"
