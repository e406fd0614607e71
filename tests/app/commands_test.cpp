#include "core/phantom/phantom.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"

namespace stainscope {

namespace fs = std::filesystem;

/// The steps run in order, on one project.
class CommandsTest : public QObject {
    Q_OBJECT

    static constexpr int caseCount = 14;

    test::ScratchFolder scratch_;
    fs::path slides_ = scratch_ / "slides";
    fs::path project_ = scratch_ / "project";
    phantom::CaseTruth lastCase_;

private Q_SLOTS:
    void initTestCase() {
        makeFolder(slides_);
        std::string labels = "patient,diagnosis\n";
        for (unsigned index = 0; index < caseCount; ++index) {
            const std::string id = std::format("{:03}", index);
            lastCase_ = phantom::writeCase({.seed = 900 + index,
                                            .positive = index % 2 == 1,
                                            .stains = {"H&E", "CD3"},
                                            .sideMicrons = 900,
                                            .mpp = 2},
                                           slides_, id);
            labels += id + (index % 2 == 1 ? ",foci\n" : ",diffuse\n");
        }
        writeFile(scratch_ / "labels.csv", labels);
    }

    void infoDescribesASlide() {
        RUN_CLI(info, "info", lastCase_.sections[0].path, "--json");
        QCOMPARE(info.json()["width"].get<int>(), 450);
        VERIFY_NEAR(info.json()["mpp"].get<double>(), 2, 1e-3);
    }

    void alignFollowsTheTissue() {
        writeFile(scratch_ / "points.csv", "x,y\n200,250\n");
        RUN_CLI(aligned, "align", lastCase_.sections[0].path, lastCase_.sections[1].path,
                "--points", scratch_ / "points.csv");
        const auto lines = aligned.output.split('\n');
        QCOMPARE(lines[0], "x,y");
        const auto cells = lines[1].split(',');
        const CasePoint found =
            lastCase_.sections[1].toCase({cells[0].toDouble(), cells[1].toDouble()});
        QCOMPARE_LT(distance(found, lastCase_.sections[0].toCase({200, 250})), 30);
    }

    void initListsTheCases() {
        RUN_CLI(made, "init", project_, "--slides", slides_, "--labels", scratch_ / "labels.csv");
        QVERIFY2(made.messages.contains("Licence"), made.messages.constData());
        RUN_CLI(changed, "set", project_, "--encoder", "builtin", "--precision", "float32");
        QVERIFY(readJson(project_ / "project.json")["settings"]["only_float32"].get<bool>());
        RUN_CLI(cases, "cases", project_, "--json");
        const auto entry = cases.json().at(7);
        QCOMPARE(entry["id"].get<std::string>(), "007");
        QCOMPARE(entry["label"].get<std::string>(), "foci");
        QCOMPARE(entry["slides"][1]["stain"].get<std::string>(), "CD3");
    }

    void oneBadSlideDoesNotStopEmbedding() {
        const fs::path slide = slides_ / "001_CD3.tif";
        const std::string whole = readFile(slide);
        writeFile(slide, whole.substr(0, 300));
        const auto embedded = test::runCli({"embed", project_, "--json"});
        writeFile(slide, whole);
        QCOMPARE(embedded.status, 1);
        QVERIFY2(embedded.messages.contains("001_CD3.tif"), embedded.messages.constData());
        QCOMPARE(embedded.json().size(), caseCount - 1);
    }

    void trainsPredictsAndExplains() {
        RUN_CLI(trained, "train", project_, "--name", "m", "--width", "8", "--epochs", "2",
                "--json");
        QVERIFY(trained.json()["test"]["auc"]["mean"].is_number());

        RUN_CLI(predicted, "predict", project_, "--model", "m", "--case", "001", "--json");
        const auto probabilities = predicted.json().at(0)["probabilities"];
        VERIFY_NEAR(probabilities["foci"].get<double>() + probabilities["diffuse"].get<double>(), 1,
                    1e-5);

        RUN_CLI(explained, "explain", project_, "--model", "m", "--case", "001", "--out",
                scratch_ / "why");
        QVERIFY(!fs::is_empty(scratch_ / "why"));
    }

    void anImportedModelIsBoundToTheProject() {
        RUN_CLI(imported, "import-model", project_,
                test::sourceFolder() / "tests/vectors/four-stains.pth", "--name", "authors",
                "--pooling-ratio", "0.7", "--classes", "a,b");
        QVERIFY(imported.messages.contains("at 0.5 µm/px"));
        const auto refused = test::runCli({"predict", project_, "--model", "authors"});
        QCOMPARE(refused.status, 1);
        QVERIFY2(refused.messages.contains("another encoder"), refused.messages.constData());
    }

    void failuresLeaveStandardOutputEmpty() {
        const auto missing = test::runCli({"info", scratch_ / "absent.svs", "--json"});
        QCOMPARE(missing.status, 1);
        QVERIFY(missing.output.isEmpty());
        QVERIFY(missing.messages.contains("absent.svs"));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::CommandsTest)
#include "commands_test.moc"
