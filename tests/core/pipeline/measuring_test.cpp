#include "core/io/files.h"
#include "core/phantom/infiltrate.h"
#include "core/pipeline/measure/attention_dab.h"
#include "core/pipeline/measure/dab_measurement.h"
#include "core/pipeline/measure/scanline_region.h"
#include "core/stats/correlation.h"
#include "core/tissue/stains.h"
#include "tests/support/checks.h"
#include "tests/support/drawn_slide.h"
#include "tests/support/focus_trial.h"

#include <atomic>
#include <numbers>

using namespace stainscope;
using namespace stainscope::test;
using Status = LymphoidFocus::Status;

namespace {

Roi box(double x, double y, double width, double height) {
    return Roi::inBox(Roi::Kind::Rectangle, {x, y, width, height});
}

Annotation drawn(const Roi& roi, const char* className = "", const char* slide = "H&E") {
    return {.slide = slide, .roi = roi, .classification = classNamed(className)};
}

/// All of it is tissue, but for `glass`.
CaseSlide prepared(const std::string& stain, const std::shared_ptr<DrawnSlide>& slide, double mpp,
                   const Alignment& alignment, const QRect& glass = {}) {
    constexpr int cell = 8;
    const SlideRect area = slide->info().bounds;
    QImage ground(QSizeF(area.width / cell, area.height / cell).toSize(),
                  QImage::Format_Grayscale8);
    for (int y = 0; y < ground.height(); ++y)
        for (int x = 0; x < ground.width(); ++x)
            ground.scanLine(y)[x] = std::to_underlying(
                glass.contains(x * cell, y * cell) ? Ground::Glass : Ground::Tissue);
    CaseSlide made = caseSlide(stain, slide, mpp, alignment);
    made.tissue = std::make_shared<TissueMask>(ground, area);
    return made;
}

std::shared_ptr<DrawnSlide> blank(int side) {
    return std::make_shared<DrawnSlide>(QSize(side, side), std::vector{1.0});
}

/// A square of 3.2 mm at 2 µm/px, too coarse for cells: strong DAB in its first 400 × 400 px, and
/// weak DAB in the 400 × 400 below.
std::shared_ptr<DrawnSlide> twoStrengths() {
    return std::make_shared<DrawnSlide>(QSize(1600, 1600), std::vector{1.0}, [](QPainter& painter) {
        painter.fillRect(0, 0, 400, 400, dyeColour(Dye::Dab, 0.7));
        painter.fillRect(0, 400, 400, 400, dyeColour(Dye::Dab, 0.3));
        painter.fillRect(400, 0, 400, 400, dyeColour(Dye::Haematoxylin, 0.8));
    });
}

/// An H&E slide of 4 × 4 mm, with 100 lymphocytes from (500, 500) to (600, 600) and 30 from
/// (1500, 500).
struct DrawnGland {
    CaseSlides slides{.slides = {prepared("H&E", blank(4000), 1, Alignment(1)),
                                 prepared("CD3", blank(2000), 2, Alignment(2))}};
    GlandSurvey survey{.glands = {box(0, 0, 2000, 2000)},
                       .aggregates = {box(490, 490, 120, 120), box(1490, 490, 120, 120)}};

    DrawnGland() {
        for (int y = 505; y < 600; y += 10)
            for (int x = 505; x < 600; x += 10)
                for (const int shift : {0, 1000})
                    if (shift == 0 || y < 530)
                        survey.lymphocytes.emplace_back(x + shift, y);
    }

    [[nodiscard]] FocusScore score(const std::vector<Annotation>& annotations) const {
        return scoreFoci(slides, annotations, &survey);
    }
};

} // namespace

class MeasuringTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void regionsCountOverlapsOnce() {
        Roi framed = box(0, 0, 100, 100);
        framed.parts[0].holes.push_back(box(10, 10, 20, 20).parts[0].vertices);
        const ScanlineRegion region(std::array{framed, box(50, 50, 100, 100)}, {0, 0, 140, 500}, 1);
        QCOMPARE(region.area(), 100 * 100 - 20 * 20 + 90 * 100 - 50 * 50);
        QVERIFY(region.contains({5, 15}) && region.contains(region.innerPoint()));
        QVERIFY(!region.contains({15, 15}) && !region.contains({145, 100}));

        const SlideRect all{0, 0, 500, 500};
        QVERIFY(!region.overlaps({std::array{box(12, 12, 16, 16)}, all, 1}));
        QVERIFY(region.overlaps({std::array{box(12, 12, 20, 16)}, all, 1}));
        const Roi bowTie = Roi::of(Roi::Kind::Polygon, {{0, 0}, {100, 100}, {100, 0}, {0, 100}});
        VERIFY_NEAR(ScanlineRegion({&bowTie, 1}, all, 1).area(), 5000, 1);
        QCOMPARE(ScanlineRegion(std::array{box(-1e15, -1e15, 3e15, 3e15)}, all, 1).area(), 250'000);
    }

    void ranksTiesAsSciPyDoes() {
        VERIFY_NEAR(
            rankCorrelation(std::vector{1., 2., 3., 4., 5.}, std::vector{5., 6., 7., 8., 7.}),
            0.8207826816681233, 1e-12);
        QVERIFY(std::isnan(rankCorrelation(std::vector{1., 2.}, std::vector{3., 3.})));
    }

    void measuresAreaOnTissueAtAnyThreshold() {
        const ScratchFolder folder;
        const Project project{.folder = folder.path()};
        const CaseSlides slides{
            .slides = {prepared("H&E", twoStrengths(), 2, Alignment(2)),
                       prepared("PAS", twoStrengths(), 2, Alignment(2)),
                       prepared("CD3", twoStrengths(), 2, Alignment(2), {0, 0, 1600, 200})}};
        QVERIFY(knownDab(project, slides).empty());
        const std::vector<StainDab> stains = measureDab(project, slides, nullptr);
        QCOMPARE(stains.size(), 1U);
        QCOMPARE(stains[0].stain, "CD3");
        VERIFY_NEAR(stains[0].at(0.2).tissueArea, 3.2 * 2.8, 1e-9);
        VERIFY_NEAR(stains[0].at(0.2).positiveArea, 0.8 * 1.2, 1e-9);
        VERIFY_NEAR(stains[0].at(0.5).positiveArea, 0.8 * 0.4, 1e-9);
        QCOMPARE(stains[0].at(0.9).positiveArea, 0);
        QVERIFY(std::isnan(stains[0].at(0.2).cells));
        QVERIFY(stains[0].warnings.at(0).contains("too coarse"));
        QCOMPARE(knownDab(project, slides).at(0).pixels->byLevel, stains[0].pixels->byLevel);

        const CaseSlides remasked{.slides = {prepared("CD3", twoStrengths(), 2, Alignment(2))}};
        VERIFY_NEAR(measureDab(project, remasked, nullptr).at(0).at(0.2).tissueArea, 3.2 * 3.2,
                    1e-9);
    }

    void carriesTheRegionToOtherStains() {
        const ScratchFolder folder;
        const Project project{.folder = folder.path()};
        const auto pixels = twoStrengths();
        const CaseSlides slides{
            .slides = {
                prepared("H&E", blank(3200), 1, Alignment(1)),
                prepared("CD3", pixels, 2, turnedAlignment(2, 180, false, {0, 0}, {3200, 3200}))}};
        const Annotation corner = drawn(box(2800, 2000, 400, 1200));
        const DabFigures inCorner = measureDab(project, slides, &corner).at(0).at(0.5);
        VERIFY_NEAR(inCorner.tissueArea, 0.4 * 1.2, 1e-9);
        VERIFY_NEAR(inCorner.areaShare, 2.0 / 3, 1e-9);

        // Once all the tissue is known, the inside of a region is not read again.
        std::atomic<int> reads = 0;
        pixels->beforeRead = [&](int, const QRect&) { ++reads; };
        const Annotation disc = drawn(Roi::inBox(Roi::Kind::Ellipse, {100, 100, 3000, 3000}));
        const StainDab fresh = measureDab(project, slides, &disc).at(0);
        const int freshReads = reads;
        VERIFY_NEAR(fresh.at(0.2).tissueArea, std::numbers::pi * 1.5 * 1.5, 0.01);
        (void)measureDab(project, slides, nullptr);
        reads = 0;
        QCOMPARE(measureDab(project, slides, &disc).at(0).pixels->byLevel, fresh.pixels->byLevel);
        QCOMPARE_LT(reads.load(), freshReads);
    }

    void saysWhatItCouldNotMeasure() {
        const ScratchFolder folder;
        const auto damaged = twoStrengths();
        damaged->beforeRead = [](int, const QRect& area) {
            if (area.contains(1599, 1599))
                throw Error("Damaged.");
        };
        CaseSlides slides{.slides = {prepared("CD3", damaged, 2, Alignment(2)),
                                     prepared("CD20", blank(64), 2, Alignment(2)),
                                     {.entry = {.stain = "CD68"}}}};
        slides.slides[1].mpp.reset();
        const auto stains = measureDab({.folder = folder.path()}, slides, nullptr);
        QVERIFY(stains.at(0).warnings.at(0).contains("damaged"));
        QCOMPARE_LT(stains[0].at(0.2).tissueArea, 3.2 * 3.2);
        QVERIFY(!stains.at(1).pixels && stains[1].warnings.at(0).contains("µm/px"));
        QVERIFY(!stains.at(2).pixels && stains[2].warnings.at(0).contains("features only"));
    }

    void countsThePlantedPositiveCells() {
        const ScratchFolder folder;
        const phantom::CaseSpec spec{
            .seed = 3, .positive = true, .stains = {"CD20"}, .sideMicrons = 900, .mpp = 0.5};
        const auto truth = phantom::writeCase(spec, folder.path(), "p");
        const auto planted =
            std::ranges::count(phantom::infiltrateOf(spec, phantom::Gland(spec), 0).cells,
                               phantom::ImmuneCell::Kind::B, &phantom::ImmuneCell::kind);
        const Project project{
            .folder = folder.path(),
            .cases = {{.id = "p", .slides = {{.stain = "CD20", .path = truth.sections[0].path}}}}};
        const CaseSlides slides = prepareCase(project, openCase(project, "p"));
        const auto [x, y] = truth.foci.at(0).centre * 2;
        Annotation middle = drawn(box(x - 60, y - 60, 120, 120));
        middle.slide = slides.slides[0].fingerprint;

        const DabFigures all = measureDab(project, slides, nullptr).at(0).at(0.2);
        const DabFigures focus = measureDab(project, slides, &middle).at(0).at(0.2);
        VERIFY_NEAR(all.positiveCells / planted, 1, 0.25);
        QCOMPARE_GT(focus.cellShare, 2 * all.cellShare);
        QCOMPARE_GT(focus.positiveCellsPerSquareMm, 4 * all.positiveCellsPerSquareMm);
        QCOMPARE(all.positiveCellsPerSquareMm, all.positiveCells / all.tissueArea);
    }

    void comparesAttentionPatchByPatch() {
        const ScratchFolder folder;
        const CaseSlides slides{.slides = {prepared("H&E", twoStrengths(), 2, Alignment(2)),
                                           prepared("CD3", twoStrengths(), 2, Alignment(2))}};
        const PatchGrid grid{400, {{0, 0}, {200, 200}, {300, 600}, {900, 900}}};
        const Analysis analysis{.patches = {{grid, grid}},
                                .explanation = {.attention = {0, 0, 0, 0, 3, 2, NAN, 1}}};
        const auto stains = compareAttentionWithDab({.folder = folder.path()}, slides, analysis);
        QCOMPARE(stains.size(), 1U);
        QCOMPARE(stains[0].nodes, (std::vector<std::size_t>{4, 5, 7}));
        QCOMPARE(stains[0].shares(0.2), (std::vector{1., 0.5, 0.}));
        QCOMPARE(stains[0].shares(0.5), (std::vector{1., 0.25, 0.}));
        QCOMPARE(stains[0].correlation(0.2), 1);
    }

    void remembersThresholdsByStain() {
        const ScratchFolder folder;
        const Project project{.folder = folder.path()};
        for (const auto& [stain, threshold] : {std::pair{"CD3", 0.314}, {"../CK5/6", 0.5}}) {
            DabThresholds change;
            change.set(stain, threshold);
            saveDabThresholds(project, change);
        }
        DabThresholds read = loadDabThresholds(project);
        QCOMPARE(read.of("cd-3"), 0.31);
        QCOMPARE(read.of("../CK5/6"), 0.5);
        QCOMPARE(read.of("CD20"), defaultDabThreshold);
        VERIFY_ERROR(read.set("CD3", 7), "from 0.01 to 1.5");
        writeFile(folder / "dab-thresholds/cd3.json", R"({"format_version": 2})");
        VERIFY_ERROR(loadDabThresholds(project), "format version 2");
    }

    void scoresOverlappingOutlinesOnce() {
        const FocusScore score = DrawnGland().score({
            drawn(box(0, 0, 2000, 1500), glandClass),
            drawn(box(0, 500, 1000, 500), "gland", "CD3"),
            drawn(box(490, 490, 40, 120), focusClass),
            drawn(box(570, 490, 40, 120), focusClass),
            drawn(box(520, 490, 60, 120), focusClass),
            drawn(box(1490, 490, 120, 120), focusClass),
            drawn(box(3000, 3000, 120, 120), focusClass),
            drawn(box(900, 900, 120, 120), "Tumor"),
        });
        VERIFY_NEAR(score.glandArea, 4, 1e-6);
        QCOMPARE(score.foci.size(), 3U);
        QCOMPARE(score.foci[0].lymphocytes, 100);
        QCOMPARE(score.foci[1].lymphocytes, 30);
        QCOMPARE(score.foci[1].status, Status::TooFewLymphocytes);
        QCOMPARE(score.foci[2].status, Status::OutsideGland);
        VERIFY_NEAR(score.score, 1, 1e-6);
        QVERIFY(!score.isOnlyProposed);
        QCOMPARE(scoreText(0.996), "0.99");
    }

    void takesTheReadersPointsForFoci() {
        const auto point = [](double x, double y) {
            return drawn(Roi::of(Roi::Kind::Points, {{x, y}}), focusClass);
        };
        const FocusScore score = DrawnGland().score(
            {drawn(box(0, 0, 4000, 2000), glandClass), point(1550, 550), point(100, 100),
             drawn(box(1490, 490, 120, 120), focusClass), point(100, 3000)});
        QCOMPARE(score.foci.at(0).status, Status::CountedByReader);
        QCOMPARE(score.focusCount, 2);
        QCOMPARE(score.score, 1);
        QVERIFY(score.warnings.empty());
    }

    void warnsOfLittleGland() {
        DrawnGland gland;
        const auto warningAt = [&](double height) {
            return gland.score({drawn(box(0, 0, 4000, height), glandClass)}).warnings.at(0);
        };
        QVERIFY(warningAt(1900).starts_with("Little gland: 7.60 mm²"));
        QVERIFY(warningAt(500).starts_with("Very little gland"));
        QVERIFY(std::isnan(gland.score({drawn(box(0, 0, 9, 9), focusClass)}).score));
        gland.slides.slides[0] = prepared("H&E", blank(4000), 1, Alignment(1), {0, 0, 2000, 4000});
        QVERIFY(warningAt(4000).starts_with("50% of the outlined gland"));
        gland.slides.slides.erase(gland.slides.slides.begin());
        VERIFY_ERROR(gland.score({}), "read on H&E");
    }

    void proposingAgainKeepsEdits() {
        const DrawnGland gland;
        std::vector<Annotation> all{drawn(box(0, 0, 9, 9), "Tumor")};
        applyChange(all, proposeFoci(gland.slides, all, gland.survey));
        QCOMPARE(all.size(), 3U);
        QVERIFY(gland.score(all).isOnlyProposed);

        all[2].roi = box(480, 480, 200, 200);
        all[2].isProposed = false;
        const Annotation edited = all[2];
        applyChange(all, proposeFoci(gland.slides, all, gland.survey));
        QCOMPARE(all.size(), 3U);
        QVERIFY(std::ranges::contains(all, edited));
        applyChange(all, proposeFoci(gland.slides, all, gland.survey, OwnOutlines::Replace));
        QCOMPARE(all.size(), 3U);
        QVERIFY(!std::ranges::contains(all, edited));
    }

    void proposesThePlantedFoci() {
        const ScratchFolder folder;
        for (std::uint64_t seed = 40; seed < 44; ++seed) {
            const FocusTrial trial = tryFocusProposal(
                {.seed = seed, .positive = seed % 2 == 0, .sideMicrons = 1600}, folder.path());
            QCOMPARE(trial.proposed.focusCount, trial.planted);
            QCOMPARE(trial.found, trial.planted);
            VERIFY_NEAR(trial.proposed.glandArea / trial.glandArea, 1, 0.06);
        }
    }
};

QTEST_GUILESS_MAIN(MeasuringTest)
#include "measuring_test.moc"
