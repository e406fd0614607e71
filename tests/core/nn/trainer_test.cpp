#include "core/nn/ensemble.h"
#include "core/nn/training/case_store.h"
#include "core/nn/training/schedule.h"
#include "tests/core/nn/toy_cohort.h"
#include "tests/support/checks.h"

#include <future>

namespace stainscope::nn {

class TrainerTest : public QObject {
    Q_OBJECT

    static Settings brief(const std::string& preset = "default", int epochs = 4) {
        Settings settings = presetSettings("bioxcpath", preset);
        settings.width = 16;
        settings.maxEpochs = epochs;
        return settings;
    }

    static TrainedFold train(const Settings& settings, Dataset dataset = toyDataset(16),
                             const FoldCases& cases = toyFold(16, 4)) {
        const test::ScratchFolder work;
        return Trainer(std::move(dataset), settings, {}, work.path()).train(0, cases);
    }

private Q_SLOTS:
    void initTestCase() { setThreadCount(1); }

    void learnsThreeClasses() {
        const Dataset dataset = toyDataset(60, 3);
        const Settings settings = brief("default", 30);
        Ensemble model(
            {settings, dataset.task, {train(settings, dataset, toyFold(60, 12)).weights}}, {});
        int right = 0;
        for (int fresh = 0; fresh < 30; ++fresh)
            right += model.explain(toyCase(1000 + fresh, fresh % 3)).predictedClass == fresh % 3;
        QCOMPARE_GE(right, 28);
    }

    void everyPresetTrainsAndExplains() {
        for (const Choice& preset : presets()) {
            const Settings settings = brief(preset.name, 1);
            Ensemble model({settings, toyDataset(0).task, {train(settings).weights}}, {});
            QCOMPARE(model.explain(toyCase(99, 1)).layers.size(), 4);
        }
    }

    void theSeedDeterminesTheModelEvenBesideOtherFolds() {
        const test::ScratchFolder work;
        Trainer trainer(toyDataset(16), brief(), {}, work.path());
        auto other =
            std::async(std::launch::async, [&] { return trainer.train(1, toyFold(16, 4)); });
        const std::string weights = trainer.train(0, toyFold(16, 4)).weights;
        QVERIFY(weights == train(brief()).weights);
        QVERIFY(weights != other.get().weights);

        Settings reseeded = brief();
        reseeded.seed = 1;
        QVERIFY(weights != train(reseeded).weights);
    }

    void resumesToTheSameModel_data() {
        QTest::addColumn<QString>("preset");
        QTest::newRow("default") << "default";
        QTest::newRow("published") << "published";
    }

    void resumesToTheSameModel() {
        QFETCH(QString, preset);
        const Settings settings = brief(preset.toStdString());
        const test::ScratchFolder scratch;
        // What a kill would leave: the folder as it is part-way, with no chance to tidy up.
        const auto snapshot = [&](const EpochReport& report) {
            if (report.epoch == 2)
                std::filesystem::copy(scratch / "whole", scratch / "killed",
                                      std::filesystem::copy_options::recursive);
        };
        const TrainedFold whole = Trainer(toyDataset(16), settings, {}, scratch / "whole")
                                      .train(0, toyFold(16, 4), {}, snapshot);

        std::vector<double> losses;
        std::optional<std::size_t> replayed;
        const Progress noteStart(
            [&](double, auto) { replayed = replayed.value_or(losses.size()); });
        const TrainedFold resumed =
            Trainer(toyDataset(16), settings, {}, scratch / "killed")
                .train(0, toyFold(16, 4), noteStart,
                       [&](const EpochReport& report) { losses.push_back(report.trainingLoss); });
        QCOMPARE_GE(*replayed, 1);
        QCOMPARE(losses.size(), 4);
        QCOMPARE(losses.back(), whole.epochs.back().trainingLoss);
        QVERIFY(resumed.weights == whole.weights);
    }

    void aFinishedFoldIsNotTrainedAgainUnlessItsFileIsUnfit() {
        const test::ScratchFolder work;
        int loads = 0;
        Dataset dataset = toyDataset(16);
        dataset.load = [&, load = dataset.load](std::size_t index) { return ++loads, load(index); };
        const auto weightsWith = [&](const Settings& settings) {
            loads = 0;
            return Trainer(dataset, settings, {}, work.path()).train(0, toyFold(16, 4)).weights;
        };
        const std::string weights = weightsWith(brief());
        QVERIFY(weightsWith(brief()) == weights);
        QCOMPARE(loads, 0);
        std::filesystem::resize_file(work / "fold-0.safetensors", 1000);
        QVERIFY(weightsWith(brief()) == weights);
        QVERIFY(weightsWith(brief("no-walk")) == train(brief("no-walk")).weights);
    }

    void learnsNothingFromOtherCases() {
        Dataset changed = toyDataset(17);
        changed.load = [load = changed.load](std::size_t index) {
            if (index == 16)
                throw Error("The test case was read.");
            return index < 12 ? load(index) : toyCase(index + 500, 1);
        };
        const auto before = train(brief()).epochs.back();
        const auto after = train(brief(), changed).epochs.back();
        QCOMPARE(after.trainingLoss, before.trainingLoss);
        QCOMPARE_NE(after.validationLoss, before.validationLoss);
    }

    void copesWithOneClassInValidation() {
        const TrainedFold trained = train(brief(), toyDataset(16), toyFold(16, 1));
        QVERIFY(std::isnan(trained.epochs.back().validationAuc));
        QCOMPARE(trained.epochs.size(), 4);
    }

    void reportsALossThatTurnsNaN() {
        Settings diverging = brief("default", 50);
        diverging.learningRate = 1;
        diverging.weightDecay = 100;
        VERIFY_ERROR(train(diverging), "The loss turned NaN");
    }

    void progressRisesAndCancels() {
        const test::ScratchFolder work;
        std::stop_source stop;
        std::vector<double> fractions;
        const Progress progress([&](double fraction, auto) { fractions.push_back(fraction); },
                                stop.get_token());
        Trainer trainer(toyDataset(16), brief(), {}, work.path());
        const auto cancel = [&](const EpochReport& report) {
            if (report.epoch == 3)
                stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, trainer.train(0, toyFold(16, 4), progress, cancel));
        QVERIFY(std::ranges::is_sorted(fractions, [](double a, double b) { return a < b - 1e-9; }));
        QCOMPARE_GT(fractions.back(), 0.5);
    }

    void casesBeyondTheMemoryLimitAreLoadedAgain() {
        const test::ScratchFolder work;
        std::vector<int> loads(3);
        Dataset dataset = toyDataset(3);
        dataset.load = [&](std::size_t index) { return ++loads[index], toyCase(index, 0); };
        CaseStore store(dataset, {}, at::kCPU, work.path(), 8000);
        const at::Tensor computed = store.get(2).edges.walk;
        const at::Tensor streamed = store.get(1).edges.walk;
        QVERIFY(store.get(2).edges.walk.equal(computed));
        QVERIFY(store.get(1).edges.walk.equal(streamed));
        QCOMPARE(loads, (std::vector{0, 2, 1}));
    }

    void anEpochDrawsClassesEvenly() {
        const std::vector labels{0, 0, 0, 0, 0, 0, 0, 0, 1, 1};
        Random random{1};
        const auto drawn = drawEpoch(toyFold(10, 0).training, labels, random);
        QCOMPARE(drawn.size(), 10);
        QCOMPARE(std::ranges::count_if(drawn, [&](std::size_t i) { return labels[i] == 1; }), 5);
    }

    void followsThePapersStoppingRule() {
        const auto epoch = [](double loss, double accuracy, double auc) {
            return EpochReport{
                .validationLoss = loss, .validationAccuracy = accuracy, .validationAuc = auc};
        };
        const std::vector epochs{epoch(0.3, 0.7, 0.7), epoch(0.6, 0.8, 0.7), epoch(0.5, 0.8, 0.7),
                                 epoch(0.7, 0.6, 0.9), epoch(0.7, 0.6, 0.9), epoch(0.8, 0.7, 0.8)};
        QCOMPARE(bestEpoch(epochs, Selection::Accuracy), 2);
        QCOMPARE(bestEpoch(epochs, Selection::Loss), 0);
        QCOMPARE(epochsWithoutGain(epochs), 2);
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::TrainerTest)
#include "trainer_test.moc"
