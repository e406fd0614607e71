#include "core/cohort/reading/reading_store.h"
#include "core/pipeline/analysis.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/trained_project.h"

namespace stainscope {

class ReadingsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void listsReadingsAndComparesTheHeldOutOnes() {
        const test::ScratchFolder root;
        const Project project = test::trainedProject(root.path());
        Analyser analyser(project, "m", {});
        int agreed = 0;
        for (const Case& each : project.cases) {
            commitReading(project, each.id, "Ann",
                          {.diagnosis = each.label, .comment = "=1+1\nlike p3"});
            if (analyser.isHeldOut(each.id)) {
                const Explanation verdict = analyser.predict(each.id).explanation;
                agreed += verdict.classes[verdict.predictedClass] == each.label ? 1 : 0;
            }
        }

        RUN_CLI(asJson, "--json", "readings", project.folder, "--model", "m");
        const nlohmann::json result = asJson.json();
        QCOMPARE(result["readings"].size(), 10U);
        QCOMPARE(result["readings"][1]["diagnosis"], "foci");
        QCOMPARE(result["not_held_out"].size(), 8U);
        QCOMPARE(result["agreement"][0]["cases"], 2);
        QCOMPARE(result["agreement"][0]["agreed"], agreed);

        RUN_CLI(asText, "readings", project.folder, "--model", "m", "--csv", root / "out.csv");
        QVERIFY(asText.output.contains("=1+1 like p3"));
        QVERIFY(asText.output.contains("Ann. Blind. Kappa"));
        const std::string csv = readFile(root / "out.csv");
        QVERIFY(csv.contains("'=1+1") && csv.contains("PS-") && !csv.contains("p3"));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::ReadingsTest)
#include "readings_test.moc"
