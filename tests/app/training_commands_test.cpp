#include "core/cohort/model_store.h"
#include "core/pipeline/training_run.h"
#include "tests/support/checks.h"
#include "tests/support/feature_cohort.h"

#include <QImage>
#include <QProcess>
#include <nlohmann/json.hpp>

namespace stainscope {

class TrainingCommandsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    Project project_;
    QProcess program_;

    void start(const QString& command, const QStringList& options) {
        program_.start(toQString(test::buildFolder() / "bin/stainscope-cli"),
                       QStringList{command, toQString(project_.folder), "--json", "--width", "8",
                                   "--folds", "3"} +
                           options);
    }

    /// Null if the command fails.
    nlohmann::json run(const QString& command, const QStringList& options) {
        start(command, options);
        program_.waitForFinished(-1);
        if (program_.exitStatus() != QProcess::NormalExit || program_.exitCode() != 0)
            return {};
        return nlohmann::json::parse(program_.readAllStandardOutput().toStdString());
    }

    [[nodiscard]] bool hasCheckpoint() const {
        std::error_code missing;
        for (const auto& run :
             std::filesystem::directory_iterator(trainingFolder(project_), missing))
            if (std::filesystem::exists(run.path() / "fold-0.safetensors", missing))
                return true;
        return false;
    }

private Q_SLOTS:
    void initTestCase() { project_ = test::FeatureCohort().write(folder_.path()); }

    void aKilledRunResumesToTheSameModel() {
        const QStringList options{"--fold-column", "fold", "--epochs", "15", "--name"};
        start("train", options + QStringList{"killed"});
        while (!hasCheckpoint())
            QVERIFY(!program_.waitForFinished(5));
        program_.kill();
        program_.waitForFinished(-1);
        QVERIFY(modelNames(project_).empty());

        const nlohmann::json resumed = run("train", options + QStringList{"killed"});
        QVERIFY(
            program_.readAllStandardError().startsWith("30 patients: 15 negative, 15 positive."));
        QCOMPARE_GT(resumed.at("test").at("auc").at("mean").get<double>(), 0.9);
        QVERIFY(resumed.at("test").at("accuracy").at("se").is_number());
        const auto plots = folder_ / "plots.png";
        run("train", options + QStringList{"unbroken", "--plots", toQString(plots)});
        QVERIFY(loadModel(project_, "killed").folds == loadModel(project_, "unbroken").folds);
        QVERIFY(!QImage(toQString(plots)).isNull());
    }

    void badOptionsAreExplained() {
        QVERIFY(run("train", {"--name", "m", "-k", "0"}).is_null());
        QVERIFY(program_.readAllStandardError().contains("number of neighbours"));
        QVERIFY(run("train", {"--name", "m", "--plots", "plots.doc"}).is_null());
        QVERIFY(!std::filesystem::exists(modelPath(project_, "m")));
    }

    void compareWritesJsonAndCsv() {
        const auto csv = folder_ / "comparison.csv";
        const nlohmann::json rows = run(
            "compare", {"--only", "baseline,bioxcpath", "--epochs", "2", "--csv", toQString(csv)});
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows[0].at("name") == "baseline" && rows[0].at("difference").is_null());
        QVERIFY(rows[1].at("difference").at("auc").at("low").is_number());
        QCOMPARE(readTable(csv).rows.size(), 2 * metricNames.size());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::TrainingCommandsTest)
#include "training_commands_test.moc"
