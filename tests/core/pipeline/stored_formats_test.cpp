#include "core/cohort/model_store.h"
#include "core/io/files.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/folders.h"

namespace stainscope {

/// tests/fixtures holds files as released versions wrote them. Add to it, and never rewrite it.
class StoredFormatsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    Project project_;

private Q_SLOTS:
    void initTestCase() {
        copy(test::sourceFolder() / "tests/fixtures/format-1", folder_.path(),
             std::filesystem::copy_options::recursive);
        project_ = loadProject(folder_.path());
    }

    void casesAndEditsOpenWhole() {
        QCOMPARE(project_.settings.encoder, "builtin");
        QCOMPARE(project_.findCase("002").label, "foci");
        QCOMPARE(project_.findCase("002").columns.at("site"), "north");

        const CaseSlides opened = openCase(project_, "001");
        const CaseSlide& edited = opened.slides.at(1);
        QCOMPARE(edited.entry.stain, "CD20");
        QCOMPARE(edited.mpp, 3.01);
        QCOMPARE(edited.edits.regions.at(0).outline.size(), 3);
        QCOMPARE(edited.edits.landmarks.at(opened.slides.front().fingerprint).at(0).onMoving,
                 (SlidePoint{152, 143}));
    }

    void theModelKnowsItsCohortAndAnswersAsItDid() {
        Analyser analyser(project_, "first", {});
        QCOMPARE(readEvaluation(analyser.card()).cases.size(), 2);
        QVERIFY(!analyser.isHeldOut("001"));
        QVERIFY(analyser.isHeldOut("002"));
        QCOMPARE_LT(std::abs(analyser.analyse("002").explanation.probabilities.at(1) - 0.602),
                    0.005);
    }

    void aNewerFormatIsRefusedByName() {
        nlohmann::json stored = readJson(folder_ / "project.json");
        stored["format_version"] = 999;
        writeJson(folder_ / "newer/project.json", stored);
        VERIFY_ERROR(loadProject(folder_ / "newer"), "999");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::StoredFormatsTest)
#include "stored_formats_test.moc"
