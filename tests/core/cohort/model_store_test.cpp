#include "core/cohort/model_store.h"
#include "core/cohort/zip_archive.h"
#include "core/io/files.h"
#include "tests/support/checks.h"

namespace stainscope {

class ModelStoreTest : public QObject {
    Q_OBJECT

    static ModelBundle bundleOf(const std::string& weights) {
        return {.card = {.settings = nn::presetSettings("bioxcpath", "default"),
                         .task = {8, {"a", "b"}, {"H&E"}},
                         .foldCount = 2,
                         .encoder = "builtin",
                         .patchMpp = 0.5,
                         .cohort = {{{"print"}, {1}, {0}}}},
                .folds = {weights, std::string("\0\1", 2)}};
    }

private Q_SLOTS:
    void keepsABundleWhole() {
        const test::ScratchFolder scratch;
        const Project project{.folder = scratch.path()};
        saveModel(project, "Sjögren v1.2", bundleOf("weights"));

        QCOMPARE(modelNames(project), std::vector<std::string>{"Sjögren v1.2"});
        const ModelBundle loaded = loadModel(project, "Sjögren v1.2");
        QCOMPARE(loaded.folds, bundleOf("weights").folds);
        QCOMPARE(loaded.card.task.classes, bundleOf("").card.task.classes);
        QCOMPARE(loaded.card.cohort.at(0).heldOutFolds, std::vector{1});
    }

    void stampsFollowTheContents() {
        const test::ScratchFolder scratch;
        const Project project{.folder = scratch.path()};
        saveModel(project, "one", bundleOf("weights"));
        saveModel(project, "other", bundleOf("Weights"));
        addModelBundle(project, "copy", modelPath(project, "one"));
        QCOMPARE(modelStamp(project, "copy"), modelStamp(project, "one"));
        QCOMPARE_NE(modelStamp(project, "other"), modelStamp(project, "one"));
    }

    void neverReplacesAModel() {
        const test::ScratchFolder scratch;
        const Project project{.folder = scratch.path()};
        saveModel(project, "m", bundleOf("first"));
        VERIFY_ERROR(saveModel(project, "m", bundleOf("second")), "already a model");
        QCOMPARE(loadModel(project, "m").folds.front(), "first");
    }

    void namesWhatIsWrong() {
        const test::ScratchFolder scratch;
        const Project project{.folder = scratch.path()};
        VERIFY_ERROR(modelPath(project, "../outside"), "cannot name a model");
        VERIFY_ERROR(loadModel(project, "m"), "none yet");

        saveModel(project, "m", bundleOf("weights"));
        const auto path = modelPath(project, "m");
        std::string bytes = readFile(path);
        bytes[bytes.rfind("weights")] = 'W';
        writeFile(path, bytes);
        VERIFY_ERROR(loadModel(project, "m"), "m.zip is damaged");
        writeFile(path, bytes.substr(0, 200));
        VERIFY_ERROR(loadModel(project, "m"), "cut short");
        writeFile(path, zipped({{"card.json", std::string(100'000, '[')}}));
        VERIFY_ERROR(loadModel(project, "m"), "nested");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::ModelStoreTest)
#include "model_store_test.moc"
