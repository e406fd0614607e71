#include "tests/support/checks.h"
#include "tests/support/command_line.h"

namespace stainscope {

namespace fs = std::filesystem;

class CommandsRealDataTest : public QObject {
    Q_OBJECT

    test::ScratchFolder scratch_;
    fs::path data_ = test::dataFolder();

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_TEST_DATA(); }

    void serialSectionsEmbedAsOneAlignedCase() {
        const fs::path project = scratch_ / "sections";
        RUN_CLI(made, "init", project, "--slides", data_ / "serial-sections/slides", "--mpp", "3.5",
                "--patch-mpp", "1", "--encoder", "builtin", "--json");
        QCOMPARE(made.json().size(), 2);

        RUN_CLI(embedded, "embed", project, "--case", "lung3", "--json");
        const auto slides = embedded.json().at(0).at("slides");
        QCOMPARE(slides.size(), 5);
        for (const auto& slide : slides) {
            QVERIFY2(slide["aligned"].get<bool>(), slide.dump().c_str());
            QCOMPARE_GT(slide["patches"].get<int>(), 30);
        }
    }

    void breastImagesRunFromFilesToVerdicts() {
        const fs::path project = scratch_ / "ucsb";
        RUN_CLI(made, "init", project, "--slides", data_ / "ucsb/images", "--labels",
                data_ / "ucsb/labels.csv", "--mpp", "0.5", "--patch-mpp", "0.25", "--encoder",
                "builtin");
        RUN_CLI(trained, "train", project, "--name", "m", "--width", "16", "--epochs", "5");
        RUN_CLI(predicted, "predict", project, "--model", "m", "--json");
        QCOMPARE(predicted.json().size(), 58);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::CommandsRealDataTest)
#include "commands_real_data_test.moc"
