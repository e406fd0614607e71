#include "core/cohort/pseudonyms.h"
#include "core/io/table.h"
#include "core/pipeline/analysis.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/trained_project.h"

#include <QImage>

#include <algorithm>

namespace stainscope {

class ExplainTest : public QObject {
    Q_OBJECT

    test::ScratchFolder scratch_;
    Project project_ = test::trainedProject(scratch_.path());

    static std::vector<std::string> column(const std::filesystem::path& file,
                                           std::string_view name) {
        const TextTable table = readTable(file);
        std::vector<std::string> cells;
        for (const auto& row : table.rows)
            cells.push_back(row.at(table.findColumn(name).value()));
        return cells;
    }

private Q_SLOTS:
    void writesEveryFigureOfACase() {
        const auto out = scratch_ / "case";
        RUN_CLI(result, "explain", project_.folder, "--model", "m", "--case", "p1", "--out", out,
                "--dpi", "48", "--json");
        for (const std::string name :
             {"heatmap-cumulative", "heatmap-contribution", "heatmap-layer-1", "heatmap-layer-4",
              "gallery-cumulative", "gallery-layer-4", "graph", "stains", "interactions", "layers"})
            QVERIFY2(!QImage(toQString(out / ("case-" + name + ".png"))).isNull(), name.c_str());
        QCOMPARE(std::ssize(result.json().at("files")),
                 std::ranges::distance(std::filesystem::directory_iterator(out)));

        const Analysis analysis = Analyser(project_, "m", {}).analyse("p1");
        const auto contributions = column(out / "case-patches.csv", "contribution");
        QCOMPARE(contributions.size(), analysis.patches.nodeCount());
        VERIFY_NEAR(std::stod(contributions.back()), analysis.explanation.contribution.back(),
                    1e-5);
        VERIFY_NEAR(std::stod(column(out / "case-verdict.csv", "probability").at(1)),
                    analysis.explanation.probabilities[1], 1e-5);
        QCOMPARE(column(out / "case-stains.csv", "case").front(),
                 Anonymiser(project_).caseName("p1"));
    }

    void theCohortIsHeldOutByDefault() {
        const auto out = scratch_ / "cohort";
        RUN_CLI(result, "explain", project_.folder, "--model", "m", "--out", out, "--dpi", "48");
        QVERIFY(result.messages.contains("no fold held them out: 8"));
        QCOMPARE(std::ranges::count(column(out / "cohort-cases.csv", "folds"), "held out"), 2);
        QCOMPARE(column(out / "cohort-statistics.csv", "n").front(), "1");
        QVERIFY(std::filesystem::exists(out / "cohort-interaction-matrices.png"));
    }

    void figuresAreMarkedSyntheticAndNameNoPatient() {
        Project renamed = project_;
        renamed.cases[1].id = "../Jane Doe";
        updateProject(project_.folder, [&](Project& project) { project = renamed; });
        const auto out = scratch_ / "drawings";
        RUN_CLI(one, "explain", project_.folder, "--model", "m", "--case", "../Jane Doe", "--out",
                out, "--format", "svg");
        RUN_CLI(all, "explain", project_.folder, "--model", "m", "--all-cases", "--out", out,
                "--format", "svg", "--layer", "2");
        for (const auto& file : std::filesystem::directory_iterator(out)) {
            const std::string content = readFile(file);
            QVERIFY2(content.contains("ynthetic"), file.path().string().c_str());
            QVERIFY(!file.path().string().contains("Jane"));
            QVERIFY(!content.contains(scratch_.path().string()));
            QVERIFY(!content.contains("Jane Doe"));
        }
        RUN_CLI(named, "explain", project_.folder, "--model", "m", "--all-cases", "--out", out,
                "--dpi", "36", "--real-ids");
        QVERIFY(readFile(out / "cohort-cases.csv").contains("Jane Doe"));
    }

    void refusesWhatIsNotThere() {
        const auto out = scratch_ / "refused";
        const auto messageFor = [&](const char* option, const char* value) {
            const auto result = test::runCli(
                {"explain", project_.folder, "--model", "m", "--out", out, option, value});
            return result.status == 0 ? QByteArray() : result.messages;
        };
        QVERIFY(messageFor("--case", "nobody").contains("nobody"));
        QVERIFY(messageFor("--layer", "9").contains("no layer 9"));
        QVERIFY(!std::filesystem::exists(out));
    }

    void aBadCaseIsNamedAndStopsNoOther() {
        writeFile(project_.cases[4].slides[0].path, "not a slide");
        const auto out = scratch_ / "damaged";
        const auto result = test::runCli({"explain", project_.folder, "--model", "m", "--all-cases",
                                          "--out", out, "--dpi", "48"});
        QCOMPARE_NE(result.status, 0);
        QVERIFY(result.messages.contains("Case p4: "));
        QCOMPARE(std::ranges::count(column(out / "cohort-cases.csv", "folds"), "all"), 9);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::ExplainTest)
#include "explain_test.moc"
