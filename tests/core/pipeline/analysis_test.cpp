#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/analysis.h"
#include "tests/support/checks.h"
#include "tests/support/trained_project.h"

#include <algorithm>

namespace stainscope {

class AnalysisTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::string caseThatIs(bool heldOut) const {
        const Analyser analyser(project_, "m", {});
        return std::ranges::find(project_.cases, heldOut,
                                 [&](const Case& entry) { return analyser.isHeldOut(entry.id); })
            ->id;
    }

    test::ScratchFolder scratch_;
    Project project_ = test::trainedProject(scratch_.path());

private Q_SLOTS:
    void explainsWhatItPredicts() {
        Analyser analyser(project_, "m", {});
        const Analysis analysis = analyser.analyse("p1");
        const auto& probabilities = analysis.explanation.probabilities;
        QVERIFY(analysis.synthetic);
        QCOMPARE(analysis.explanation.attention.size(), analysis.patches.nodeCount());
        VERIFY_NEAR(analyser.predict("p1").explanation.probabilities[1], probabilities[1], 1e-5);
        VERIFY_NEAR(analyser.whatIf("p1", {})[1], probabilities[1], 1e-5);
        QCOMPARE_NE(analyser.whatIf("p1", {0, 1, 2, 3, 4, 5, 6, 7})[1], probabilities[1]);
    }

    void anEditOutdatesTheCachedResult() {
        const Analysis analysis = Analyser(project_, "m", {}).analyse("p2");
        const CaseSlides slides = openCase(project_, "p2");
        QCOMPARE(cachedAnalysis(project_, slides, "m").value().explanation.probabilities,
                 analysis.explanation.probabilities);
        QVERIFY(cachedVerdicts(project_, "m").contains("p2"));

        saveSlideEdits(project_, slides.slides[1].fingerprint,
                       {.regions = {{{{0, 0}, {200, 0}, {0, 200}}, false}}});
        QVERIFY(!cachedAnalysis(project_, openCase(project_, "p2"), "m"));
        QVERIFY(!cachedVerdicts(project_, "m").contains("p2"));

        saveSlideEdits(project_, slides.slides[1].fingerprint, {});
        QVERIFY(cachedAnalysis(project_, openCase(project_, "p2"), "m"));
    }

    void warnsOfATrainingCaseUnderAnyName() {
        Project renamed = project_;
        renamed.cases = {project_.findCase(caseThatIs(false)), project_.findCase(caseThatIs(true))};
        renamed.cases[0].id = "seen";
        renamed.cases[1].id = "unseen";
        Analyser analyser(renamed, "m", {});
        QVERIFY(joined(analyser.predict("seen").warnings).contains("training set"));
        QVERIFY(!joined(analyser.predict("unseen").warnings).contains("training set"));
    }

    void warnsOfMissingStainsAndLittleTissue() {
        Project project = project_;
        project.cases[0].slides.pop_back();
        project.settings.minTissueShare = 1;
        const std::string warnings = joined(Analyser(project, "m", {}).predict("p0").warnings);
        QVERIFY2(warnings.contains("lacks CD20"), warnings.c_str());
        QVERIFY2(warnings.contains("little tissue"), warnings.c_str());
    }

    void declinesAnotherEncoderOrScale() {
        Project project = project_;
        project.settings.patchMpp = 1;
        VERIFY_ERROR(Analyser(project, "m", {}), "m.zip was made for patches at 0.5 µm/px");
        project.settings = {.encoder = "facebook/dinov2-small"};
        VERIFY_ERROR(Analyser(project, "m", {}), "was made for the encoder builtin");
    }

    void aPhantomModelDeclinesOtherSlides() {
        Project project = project_;
        SlideEntry& entry = project.cases[0].slides[0];
        const QImage pixels = readRgb(*openSlide(entry.path), {0, 0, 450, 450}, {450, 450});
        entry.path = scratch_ / "unmarked.png";
        QVERIFY(pixels.save(toQString(entry.path)));
        project.settings.fallbackMpp = 2;
        VERIFY_ERROR(Analyser(project, "m", {}).analyse("p0"), "no verdict on");
    }

    void findsSimilarPatchesOnAllStains() {
        const nn::CaseFeatures features{
            .width = 1, .slides = {{.values = {0, 9, 2}}, {.values = {}}, {.values = {1, 5}}}};
        QCOMPARE(similarPatches(features, 0, 3), (std::vector<std::size_t>{3, 2, 4}));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::AnalysisTest)
#include "analysis_test.moc"
