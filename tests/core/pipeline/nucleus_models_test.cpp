#include "core/io/files.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/comparison.h"
#include "core/pipeline/held_out_map.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/nuclei/nuclei_store.h"
#include "core/pipeline/nuclei/slide_nuclei.h"
#include "core/pipeline/nucleus_bags.h"
#include "core/pipeline/training.h"
#include "tests/support/checks.h"

#include <QPainter>

#include <set>

namespace stainscope {

class NucleusModelsTest : public QObject {
    Q_OBJECT

    static constexpr int side = 240;

    /// 36 nuclei on pink, of which every third is large in an odd image. `img0` is bare glass.
    static void drawImage(const std::filesystem::path& folder, int index) {
        QImage image(side, side, QImage::Format_RGB888);
        image.fill(index == 0 ? QColor(Qt::white) : QColor(225, 150 + index, 190));
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(70, 40, 130));
        for (int nucleus = 0; index > 0 && nucleus < 36; ++nucleus) {
            const double radius = index % 2 == 1 && nucleus % 3 == 0 ? 9 : 5;
            painter.drawEllipse(QPoint(20 + nucleus % 6 * 40, 20 + nucleus / 6 * 40).toPointF(),
                                radius, radius);
        }
        painter.end();
        QVERIFY(image.save(toQString(folder / std::format("img{}.png", index))));
    }

    static TrainingRequest requestFor(const std::string& name) {
        TrainingRequest request{
            .modelName = name,
            .settings = chooseSettings("k-mil", "default", {.width = 32, .maxEpochs = 10}),
            .foldCount = 3,
            .networksPerTestSet = 1,
            .testFolds = 2};
        request.settings.learningRate = 2e-3;
        request.settings.casesPerStep = 1;
        request.settings.nuclei.perStep = 12;
        return request;
    }

    test::ScratchFolder folder_;
    Project project_;
    ModelCard card_;
    std::vector<std::string> skipped_;

private Q_SLOTS:
    void initTestCase() {
        makeFolder(folder_ / "slides");
        for (int index = 0; index < 21; ++index)
            drawImage(folder_ / "slides", index);
        // The default encoder, which is not on this machine.
        project_ = planProject({.folder = folder_ / "project",
                                .slides = {folder_ / "slides"},
                                .settings = {.fallbackMpp = 0.5}})
                       .project;
        for (Case& entry : project_.cases)
            entry.label = std::stoi(entry.id.substr(3)) % 2 == 1 ? "tumour" : "normal";
        saveNewProject(project_);
        card_ = trainModel(project_, requestFor("m"), {}, {}, {},
                           [&](const std::string& note) { skipped_.push_back(note); });
    }

    void learnsAndSkipsTheEmptyImage() {
        QCOMPARE(skipped_.size(), 1U);
        QVERIFY(skipped_[0].starts_with("Case img0 was skipped. No nuclei were found in"));
        const Evaluation evaluation = readEvaluation(card_);
        QCOMPARE(evaluation.cases.size(), 20U);
        QCOMPARE(evaluation.testSetCount(), 2);
        QCOMPARE_GT(evaluation.test[Metric::Auc].mean, 0.9);
        QVERIFY(card_.encoder.empty());
        QVERIFY(!(card_.evaluation.dump() + card_.featureRange.dump()).contains("img"));
        VERIFY_ERROR(Analyser(project_, "m", {}).predict("img0"), "No nuclei were found");
    }

    void explainsAndAgreesWithItsOwnTest() {
        Analyser analyser(project_, "m", {});
        const Analysis analysis = analyser.analyse("img3");
        const Explanation& whole = analysis.explanation;
        QVERIFY(whole.ofNuclei && !analysis.seenInTraining);
        QCOMPARE(analysis.patches.nodeCount(), 36U);
        QCOMPARE(whole.edges.size(), 3 * 36U);
        VERIFY_NEAR(analysis.patches.grids[0].side, 27 * 1.1, 1e-9);
        const auto members = findMembers(project_, card_);
        for (const HeldOutCase& held : readEvaluation(card_).cases)
            if (members[held.member] == "img3")
                VERIFY_NEAR(held.outcome.probabilities[1], whole.probabilities[1], 1e-5);

        std::vector<std::size_t> large;
        for (std::size_t node = 0; node < 36; ++node)
            if (static_cast<int>(analysis.patches.grids[0].patch(node).centre().x / 40) % 3 == 0)
                large.push_back(node);
        QCOMPARE_LT(analyser.whatIf("img3", large)[1], whole.probabilities[1]);

        const Analysis part =
            analyser.analyseRegion("img3", 0, {{{0, 0}, {80, 0}, {80, 40}, {0, 40}}});
        QCOMPARE(part.explanation.attention.size(), 2U);
        VERIFY_ERROR(analyser.analyseRegion("img3", 0, {{{0, 0}, {5, 0}, {5, 5}}}), "No nuclei");
    }

    void importedCentresReplaceACachedVerdict() {
        Analyser analyser(project_, "m", {});
        analyser.analyse("img5");
        const CaseSlides slides = openCase(project_, "img5");
        QVERIFY(cachedAnalysis(project_, slides, "m"));
        QVERIFY(cachedVerdicts(project_, "m").contains("img5"));
        saveImportedNuclei(project_, slides.slides[0].fingerprint, {.centres = {{20, 20}}});
        QVERIFY(!cachedAnalysis(project_, slides, "m"));
        QVERIFY(!cachedVerdicts(project_, "m").contains("img5"));
        QCOMPARE(analyser.analyse("img5").explanation.attention, std::vector{1.F});
        forgetImportedNuclei(project_, slides.slides[0].fingerprint);
    }

    void centresImportedDuringAnAnalysisAreTheOnesJudged() {
        const CaseSlides slides = openCase(project_, "img7");
        const std::string& slide = slides.slides[0].fingerprint;
        const Progress importing([&](double, std::string_view activity) {
            if (activity == "Running the model")
                saveImportedNuclei(project_, slide, {.centres = {{20, 20}}});
        });
        QCOMPARE(Analyser(project_, "m", {}).analyse("img7", importing).patches.nodeCount(), 1U);
        QCOMPARE(cachedAnalysis(project_, slides, "m")->patches.nodeCount(), 1U);
        forgetImportedNuclei(project_, slide);
    }

    void servesAnyProjectButOnlyItsOwnStains() {
        Project other = project_;
        other.settings.encoder = "builtin";
        other.settings.patchMpp = 1;
        other.cases = {project_.findCase("img2"), project_.findCase("img4")};
        other.cases[0].slides.push_back(
            {.stain = "CD3", .path = project_.findCase("img1").slides[0].path});
        other.cases[1].slides[0].stain = "CD3";
        Analyser analyser(other, "m", {});
        QCOMPARE(analyser.analyse("img2").patches.nodeCount(), 36U);
        VERIFY_ERROR(analyser.predict("img4"), "gives no verdict on CD3");
    }

    void aComparisonSharesTheRunAndPairsItWithAModelOfPatches() {
        Project project = project_;
        project.settings.encoder = "builtin";
        const TrainingRequest request = requestFor({});
        const TrainingPlan plan = planSplits(project, request);
        std::vector contenders =
            pickContenders(allContenders("default", {}), {"k-mil", "logistic"});
        contenders[0].settings = request.settings;
        const Progress onlyOneTrains([](double, std::string_view activity) {
            QVERIFY(!activity.starts_with("Training K-MIL"));
        });
        const auto rows = compareModels(project, plan, contenders, {}, onlyOneTrains);
        QVERIFY(rows[1].difference);
        QVERIFY(rows[1].notes.at(0).starts_with("Case img0 was skipped. No tissue"));
        for (const HeldOutCase& held : rows[0].evaluation->cases) {
            QCOMPARE(held.outcome.label, plan.labels[held.member]);
            QCOMPARE(
                heldOutMap(project, rows[0].runKey, plan.caseIds[held.member])->attention.size(),
                36U);
        }
        QCOMPARE(allContenders("ucsb", {}).size(), 12U);
    }

    void aLargeSlideIsSearchedOnlyInFields() {
        const test::ScratchFolder folder;
        phantom::writeHugeSlide(folder / "big.tif", "H&E", 8192, 1);
        const Project project =
            planProject({.folder = folder / "project", .slides = {folder / "big.tif"}}).project;
        const EmbeddedCase bag = bagOfCase(project, openCase(project, "big"), {.maxPerCase = 3000});
        QCOMPARE(bag.patches.nodeCount(), 3000U);
        QVERIFY(bag.warnings.at(0).contains("3000 of the nuclei"));
        std::set<std::pair<int, int>> fields;
        for (const auto [x, y] : bag.features.slides[0].onGlass)
            fields.emplace(x / 256, y / 256);
        QVERIFY(fields.size() > 2 && fields.size() < 32);
        QVERIFY(!knownNuclei(project, openCase(project, "big").slides[0]));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::NucleusModelsTest)
#include "nucleus_models_test.moc"
