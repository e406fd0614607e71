#include "tests/core/nn/parity.h"
#include "tests/support/checks.h"

namespace stainscope::nn {

class ParityTest : public QObject {
    Q_OBJECT

    static std::string inVectors(const std::string& name) {
        return (test::sourceFolder() / "tests/vectors" / name).string();
    }

private Q_SLOTS:
    void matchesTheAuthorsProgram_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("four stains") << "four-stains";
        QTest::newRow("three classes") << "three-classes";
    }

    void matchesTheAuthorsProgram() {
        QFETCH(QString, name);
        const Parity parity(inVectors(name.toStdString()), {});
        QCOMPARE(parity.errors.size(), 92);
        std::string disagreements;
        for (const auto& [tensor, error] : parity.errors)
            if (error > 1)
                disagreements += std::format("{} is {:.3g} tolerances off. ", tensor, error);
        QVERIFY2(disagreements.empty(), disagreements.c_str());
    }

    void importReadsTheSettingsFromTheShapes() {
        const auto [settings, task, folds] =
            importCheckpoint(inVectors("three-classes.pth"), 0.5, {"a", "b", "c"});
        QCOMPARE(settings.heads, 4);
        QCOMPARE(settings.width, 12);
        QCOMPARE(task.featureWidth, 24);
        QCOMPARE(folds.size(), 1);
    }

    void importSaysWhatIsWrong() {
        const auto checkpoint = inVectors("three-classes.pth");
        VERIFY_ERROR(importCheckpoint(checkpoint, 0.5, {"a", "b"}), "tells 3 classes apart");
        VERIFY_ERROR(importCheckpoint(checkpoint, 0.5, {"a", "b", "a"}), "different names");
        VERIFY_ERROR(importCheckpoint(checkpoint, 7, {"a", "b", "c"}), "pooling ratio");
        VERIFY_ERROR(importCheckpoint(inVectors("four-stains.safetensors"), 0.5, {"a", "b"}),
                     "four-stains.safetensors is not a checkpoint of BioX-CPath");
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::ParityTest)
#include "parity_test.moc"
