#include "core/pipeline/comparison.h"
#include "core/pipeline/training.h"
#include "core/stats/draw.h"
#include "tests/support/checks.h"
#include "tests/support/feature_cohort.h"
#include "tests/support/phantom_project.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <stop_token>

namespace stainscope {
namespace {

constexpr SettingChoices quick{.width = 8, .maxEpochs = 6};

TrainingRequest requestFor(const std::string& name) {
    return {.modelName = name,
            .settings = chooseSettings("bioxcpath", "default", quick),
            .foldCount = 2};
}

void changeFeatures(const Case& entry, const std::function<void(float&)>& change) {
    for (const SlideEntry& slide : entry.slides) {
        FeatureFile file = readFeatureFile(slide.features);
        std::ranges::for_each(file.values, change);
        writeFeatureFile(slide.features, file);
    }
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    Project project_;
    ModelBundle first_;

private Q_SLOTS:
    void initTestCase() {
        project_ = test::FeatureCohort().write(folder_.path());
        trainModel(project_, requestFor("first"), {});
        first_ = loadModel(project_, "first");
    }

    void theCardKnowsItsCohortButNamesNobody() {
        const ModelCard& card = first_.card;
        QCOMPARE(card.foldCount, 2);
        QCOMPARE(card.task.stains, (std::vector<std::string>{"CD3", "H&E"}));
        const Evaluation evaluation = readEvaluation(card);
        QCOMPARE(evaluation.cases.size(), 6U);
        for (std::size_t member = 0; member < card.cohort.size(); ++member) {
            const bool tested =
                std::ranges::contains(evaluation.cases, member, &HeldOutCase::member);
            QCOMPARE(card.cohort[member].heldOutFolds.size(), tested ? 2U : 0U);
            QCOMPARE(card.cohort[member].validationFolds.size(), tested ? 0U : 1U);
        }
        QCOMPARE(findMembers(project_, card), planSplits(project_, {}).caseIds);
        const std::string text =
            card.evaluation.dump() + card.featureRange.dump() + first_.folds[0];
        for (const std::string& secret : {std::string("patient0"), folder_.path().string()})
            QVERIFY(!text.contains(secret));
    }

    void theSeedDecidesTheModel() {
        trainModel(project_, requestFor("again"), {});
        QVERIFY(loadModel(project_, "again").folds == first_.folds);
        TrainingRequest other = requestFor("other");
        other.settings.seed = 1;
        trainModel(project_, other, {});
        QVERIFY(loadModel(project_, "other").folds != first_.folds);
    }

    void aCancelledRunResumesToTheSameModel() {
        std::stop_source stop;
        const Progress progress({}, stop.get_token());
        const TrainingRequest request = requestFor("resumed");
        QVERIFY_THROWS_EXCEPTION(Cancelled, trainModel(project_, request, {}, progress,
                                                       [&](const nn::EpochReport& report) {
                                                           if (report.epoch == 3)
                                                               stop.request_stop();
                                                           progress.throwIfCancelled();
                                                       }));
        QVERIFY(!std::ranges::contains(modelNames(project_), "resumed"));

        trainModel(project_, unfinishedTraining(project_).value(), {});
        QVERIFY(loadModel(project_, "resumed").folds == first_.folds);
        QVERIFY(!unfinishedTraining(project_));
        for (const auto& entry : std::filesystem::directory_iterator(trainingFolder(project_)))
            QVERIFY(!entry.is_directory());
    }

    void twoRunsNeverShareAWorkFolder() {
        const TrainingRequest request = requestFor("second");
        const TrainingCohort cohort = gatherCohort(project_, planSplits(project_, request), {});
        const TrainingRun running(project_, cohort, request.settings);
        VERIFY_ERROR(trainModel(project_, request, {}), "already running");
    }

    void testPatientsChangeNothingThatIsFitted() {
        const test::ScratchFolder folder;
        const Project project = test::FeatureCohort().write(folder.path());
        for (const HeldOutCase& held : readEvaluation(first_.card).cases)
            changeFeatures(project.cases[held.member], [](float& value) { value = 9 - 5 * value; });
        const ModelCard card = trainModel(project, requestFor("first"), {});
        QVERIFY(loadModel(project, "first").folds == first_.folds);
        QVERIFY(card.featureRange == first_.card.featureRange);
        QVERIFY(card.evaluation != first_.card.evaluation);
    }

    void threeClassesAreLearntButShuffledLabelsGiveChance() {
        const test::ScratchFolder folder;
        Project project =
            test::FeatureCohort{.patients = 90, .classes = {"a", "b", "c"}}.write(folder.path());
        TrainingRequest request = requestFor("true");
        request.settings.width = 16;
        request.foldColumn = "fold";
        request.foldCount = 4;
        request.networksPerTestSet = 1;
        const Evaluation learnt = readEvaluation(trainModel(project, request, {}));
        QCOMPARE(learnt.cases.size(), 90U);
        QCOMPARE_GT(learnt.test[Metric::Auc].mean, 0.9);

        auto labels =
            project.cases | std::views::transform(&Case::label) | std::ranges::to<std::vector>();
        std::mt19937_64 engine;
        shuffle(labels, engine);
        for (std::size_t i = 0; i < labels.size(); ++i)
            project.cases[i].label = labels[i];
        request.modelName = "shuffled";
        VERIFY_NEAR(readEvaluation(trainModel(project, request, {})).test[Metric::Auc].mean, 0.5,
                    0.15);
    }

    void noModelIsOverwritten() {
        TrainingRequest request = requestFor("first");
        request.settings.seed = 2;
        VERIFY_ERROR(trainModel(project_, request, {}), "already a model named \"first\"");
        QVERIFY(loadModel(project_, "first").folds == first_.folds);
    }

    void badCasesAreNamedAndNothingIsSaved() {
        const test::ScratchFolder folder;
        const Project project = test::FeatureCohort().write(folder.path());
        Project twice = project;
        twice.cases[7].slides[0] = twice.cases[2].slides[0];
        VERIFY_ERROR(trainModel(twice, requestFor("m"), {}),
                     "Cases patient002, patient007 hold the same");

        for (const Case& entry : project.cases)
            changeFeatures(entry, [](float& value) { value *= 3e37F; });
        TrainingRequest published = requestFor("m");
        published.settings = chooseSettings("bioxcpath", "published", quick);
        VERIFY_ERROR(trainModel(project, published, {}), "NaN");

        writeFile(project.cases[5].slides[0].features, "truncated");
        VERIFY_ERROR(trainModel(project, requestFor("m"), {}), "Case patient005");
        QVERIFY(modelNames(project).empty());
    }

    void aBlankThatManyShareIdentifiesNobody() {
        Project project = project_;
        const auto ids = planSplits(project, {}).caseIds;
        for (const int patient : {1, 2})
            project.cases[patient].slides[1] = project.cases[0].slides[1];
        const CohortSurvey survey = surveyCohort(project, ids);
        QVERIFY(survey.problems.empty());
        QVERIFY(survey.notes.at(0).contains("patient000, patient001, patient002"));
        QCOMPARE(survey.fingerprints[1].size(), 1U);

        for (const int patient : {1, 2})
            project.cases[patient].slides = project.cases[0].slides;
        QCOMPARE(surveyCohort(project, ids).problems.size(), 3U);
    }

    void aStainNameOfOnePatientStaysOutOfTheModel() {
        Project project = project_;
        const TrainingPlan plan = planSplits(project, {});
        project.cases[plan.learntPatients().front()].slides[1].stain = "S24-01234";
        QCOMPARE(gatherCohort(project, plan, {}).dataset.task.stains, first_.card.task.stains);
    }

    void slidesAreNotSharedAndEditsDoNotReachARun() {
        const test::ScratchFolder folder;
        const Project project = test::phantomProject(folder.path(), 1);
        Project thrice = project;
        for (const char* id : {"p1", "p2"})
            thrice.cases.push_back({.id = id, .slides = {project.cases[0].slides[0]}});
        const CohortSurvey survey = surveyCohort(thrice, {"p0", "p1", "p2"});
        QVERIFY(survey.problems.at(0).starts_with("Cases p0, p1, p2 hold the same slide"));

        const TrainingCohort cohort = gatherCohort(project, {.caseIds = {"p0"}, .labels = {0}}, {});
        const std::vector<float> before = cohort.dataset.load(0).slides[0].values;
        const DrawnRegion leftHalf{{{0, 0}, {225, 0}, {225, 450}, {0, 450}}, false};
        saveSlideEdits(project, cohort.survey.fingerprints[0][0], {.regions = {leftHalf}});
        QVERIFY(Embedder(project, {}).embed("p0").features.slides[0].values != before);
        QVERIFY(cohort.dataset.load(0).slides[0].values == before);
    }

    void damagedResultsAreRefused() {
        for (const char* key : {"member", "label", "test_set", "probabilities", "by_network"}) {
            ModelCard card = first_.card;
            card.evaluation["cases"][0][key] = 1000;
            VERIFY_ERROR(readEvaluation(card), "test results");
        }
    }

    void aComparisonPairsItsRowsAndKeepsThem() {
        const auto all = allContenders("default", quick);
        VERIFY_ERROR(pickContenders(all, {"svm"}),
                     "Choose from: models, ablations, nuclei, bioxcpath");
        const auto picked = pickContenders(all, {"bioxcpath", "feature-edges", "bioxcpath"});
        const TrainingPlan plan = planSplits(project_, requestFor({}));
        const auto rows = compareModels(project_, plan, picked, {});
        QCOMPARE(rows.size(), 2U);
        QVERIFY(nlohmann::json(*rows[0].evaluation) == first_.card.evaluation);
        VERIFY_NEAR((*rows[1].difference)[Metric::Auc].mean,
                    rows[1].evaluation->test[Metric::Auc].mean -
                        rows[0].evaluation->test[Metric::Auc].mean,
                    1e-12);

        const Progress refusesToTrain(
            [](double, std::string_view activity) { QVERIFY(!activity.starts_with("Training")); });
        QCOMPARE(
            toCsv(comparisonDetails(compareModels(project_, plan, picked, {}, refusesToTrain))),
            toCsv(comparisonDetails(rows)));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::TrainingTest)
#include "training_test.moc"
