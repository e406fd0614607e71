#include "core/pipeline/neighbourhood_study.h"
#include "tests/support/checks.h"
#include "tests/support/feature_cohort.h"
#include "tests/support/labelled_nuclei.h"

#include <limits>
#include <stop_token>

namespace stainscope {
namespace {

/// Changes if any run is trained again.
std::map<std::filesystem::path, std::filesystem::file_time_type>
finishedRuns(const Project& project) {
    std::map<std::filesystem::path, std::filesystem::file_time_type> runs;
    for (const auto& file : std::filesystem::directory_iterator(trainingFolder(project)))
        if (file.path().extension() == ".json")
            runs[file.path()] = file.last_write_time();
    return runs;
}

} // namespace

class NeighbourhoodStudyTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;

private Q_SLOTS:
    void readsSizes() {
        QCOMPARE(parseSizes("10, 0 2,,2"), (std::vector{0, 2, 10}));
        VERIFY_ERROR(parseSizes("1, -2"), "\"-2\"");
        VERIFY_ERROR(parseSizes("2.5"), "\"2.5\"");
        VERIFY_ERROR(parseSizes(" "), "from 1 to 16");
        VERIFY_ERROR(parseSizes("0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16"), "from 1 to 16");
    }

    void jLeavesOutTheNucleusItself() {
        const auto nuclei = sweepContenders("k-mil", "default", {.context = 7}, {0, 5});
        QCOMPARE(nuclei[0].settings.graph.neighbours, 1);
        QCOMPARE(nuclei[1].title, "J = 5");
        const auto patches = sweepContenders("bioxcpath", "default", {}, {5});
        QCOMPARE(patches[0].settings.graph.neighbours, 5);
        QCOMPARE(patches[0].title, "k = 5");
        VERIFY_ERROR(sweepContenders("bioxcpath", "default", {}, {0}), "neighbours");
        VERIFY_ERROR(sweepContenders("mi-net", "default", {}, {2}), "no number of neighbours");
        VERIFY_ERROR(
            sweepContenders("bioxcpath", "default", {.edges = nn::EdgeChoice::Region}, {2}),
            "no number of neighbours");
    }

    void nucleiAreMatchedByPosition() {
        constexpr float dropped = std::numeric_limits<float>::quiet_NaN();
        const HeldOutMap map{.patches = {{{20, {{0, 0}, {20, 0}, {40, 0}, {60, 0}}}}},
                             .attention = {2, 6, dropped, 3}};
        const std::vector<ImportedNuclei> slides{
            {.centres = {{70, 10}, {34, 3}, {50, 10}, {10, 10}, {200, 10}},
             .labels = {1, 0, 1, -1, 0},
             .classes = {"a", "b"}}};
        const std::vector<Scored> inPatches = scoreNuclei(map, slides, "a", false);
        QCOMPARE(inPatches.size(), 3U);
        QCOMPARE(inPatches[0].score, 0.25);
        QVERIFY(!inPatches[0].positive);
        QCOMPARE(inPatches[1].score, 1);
        QVERIFY(inPatches[1].positive);
        QCOMPARE(inPatches[2].score, 0);
        // The second lies in another nucleus's square, but was not in the bag.
        QCOMPARE(scoreNuclei(map, slides, "a", true).size(), 2U);
    }

    void rocCountsOnlyImagesWithBothKinds() {
        const std::vector<std::vector<Scored>> images{{{1, true}, {0.5, false}, {0, false}},
                                                      {{0.5, true}, {1, false}, {0, true}},
                                                      {{1, false}, {0.9, false}},
                                                      {}};
        const NucleusRoc roc = nucleusRoc(images).value();
        QCOMPARE(roc.images, 2U);
        QCOMPARE(roc.positives, 3U);
        QCOMPARE(roc.auc.mean, 0.5);
        QCOMPARE(roc.aucWithinImages, 0.5);
        // A quarter of the draws take the same image twice.
        QCOMPARE(roc.auc.low, 0);
        QCOMPARE(roc.auc.high, 1);
        QCOMPARE(roc.curve.back().y, 1);
        QVERIFY(!nucleusRoc({images[2]}));
    }

    void sweepsJResumesAndSharesRuns() {
        const Project project = test::LabelledNuclei().write(folder_ / "nuclei");
        test::LabelledNuclei::import(project);
        const auto contenders =
            sweepContenders("k-mil", "default", {.width = 16, .maxEpochs = 12}, {0, 2});
        const TrainingPlan plan =
            planSplits(project, {.foldCount = 3, .networksPerTestSet = 1, .testFolds = 2});
        VERIFY_ERROR(studyNeighbourhoods(project, plan, contenders, "glial", {}),
                     "Choose from: epithelial, stromal");

        const auto compared = compareModels(project, plan, {contenders[0]}, {});
        const auto first = finishedRuns(project);
        std::stop_source stop;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            studyNeighbourhoods(project, plan, contenders, {}, {}, Progress({}, stop.get_token()),
                                [&](const NeighbourhoodStudy&) { stop.request_stop(); }));
        QVERIFY(finishedRuns(project) == first);

        const NeighbourhoodStudy study = studyNeighbourhoods(project, plan, contenders, {}, {});
        QCOMPARE(finishedRuns(project).size(), 2U);
        QCOMPARE(study.rows[0].run.runKey, compared[0].runKey);
        QCOMPARE(study.nucleusClass, "epithelial");
        QCOMPARE(project.findCase(study.exampleCase).label, "yes");
        const NucleusRoc roc = study.rows[1].nuclei.value();
        QCOMPARE(roc.images, 6U);
        QCOMPARE(roc.positives + roc.negatives, 6 * test::LabelledNuclei::perCase);
        const NeighbourhoodStudy others = withNucleusClass(project, study, "Stromal");
        VERIFY_NEAR(others.rows[1].nuclei->auc.mean, 1 - roc.auc.mean, 1e-9);

        const ResultTable table = studyDetails(study);
        VERIFY_NEAR(std::get<double>(table.rows[0][4]),
                    1 - compared[0].evaluation->test[Metric::Accuracy].mean, 1e-12);
        const StudyMaps maps = loadStudyMaps(project, study, "p1");
        QCOMPARE(maps.attention.size(), 2U);
        QCOMPARE(std::ranges::count(maps.truth.value().values, 1), 24);
        QVERIFY(!loadStudyMaps(project, study, "p0").truth);
    }

    void sweepsKWithoutNuclei() {
        const Project project = test::FeatureCohort().write(folder_ / "features");
        const TrainingPlan plan = planSplits(project, {.foldCount = 2, .networksPerTestSet = 1});
        const NeighbourhoodStudy study = studyNeighbourhoods(
            project, plan,
            sweepContenders("bioxcpath", "default", {.width = 8, .maxEpochs = 2}, {1, 3}), {}, {});
        QVERIFY(!study.hasNucleusRoc());
        QCOMPARE(studySummary(study).header.front(), "k");
        QVERIFY(study.rows[1].run.difference);
        QCOMPARE(loadStudyMaps(project, study, study.exampleCase).attention[1].title, "k = 3");
        VERIFY_ERROR(loadStudyMaps(project, study, plan.caseIds[plan.splits[0].training[0]]),
                     "not tested on");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::NeighbourhoodStudyTest)
#include "neighbourhood_study_test.moc"
