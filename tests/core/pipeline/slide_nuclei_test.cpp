#include "core/io/files.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/nuclei/export_nuclei.h"
#include "core/pipeline/nuclei/import_nuclei.h"
#include "core/pipeline/nuclei/nucleus_patches.h"
#include "core/pipeline/nuclei/regions.h"
#include "core/pipeline/nuclei/slide_nuclei.h"
#include "tests/core/tissue/drawn_cells.h"
#include "tests/support/checks.h"

#include <array>
#include <atomic>

namespace stainscope {

class SlideNucleiTest : public QObject {
    Q_OBJECT

    /// Two tiles of the detector each way.
    static constexpr double side = 700;
    static constexpr double mpp = 0.5;

    static SlideOutline box(double from, double to) {
        return {{from, from}, {to, from}, {to, to}, {from, to}};
    }

    NucleiImport planned(std::string_view text, NucleiImportRequest request = {}) const {
        request.file = *folder_ / (text.starts_with('[') ? "cells.geojson" : "cells.csv");
        writeFile(request.file, text);
        return planNucleiImport(project_, request);
    }

    /// All tissue, with `reads_` counting the reads that are as large as a tile's.
    CaseSlide drawnSlide() {
        drawn_ = test::slideOfLymphocytes(side, mpp);
        drawn_->beforeRead = [this](int, const QRect& area) { reads_ += area.width() > 300; };
        CaseSlide slide = test::caseSlide("H&E", drawn_, mpp, Alignment(mpp));
        TissueMask mask{QImage(70, 70, QImage::Format_Grayscale8), drawn_->info().bounds};
        mask.ground.fill(static_cast<uint>(Ground::Tissue));
        slide.tissue = std::make_shared<TissueMask>(mask);
        return slide;
    }

    std::optional<test::ScratchFolder> folder_;
    Project project_;
    std::shared_ptr<test::DrawnSlide> drawn_;
    std::atomic<int> reads_ = 0;

private Q_SLOTS:
    /// The cases `anna` with H&E and CD3, and `bert` with H&E.
    void init() {
        folder_.emplace();
        makeFolder(*folder_ / "slides");
        int microns = 100;
        for (const char* name : {"anna_HE.png", "anna_CD3.png", "bert_HE.png"}) {
            const auto slide = test::slideOfLymphocytes(microns += 20, mpp);
            slide->read(0, {0, 0, 2 * microns, 2 * microns})
                .save(toQString(*folder_ / "slides" / name));
        }
        project_ = planProject({.folder = *folder_ / "project",
                                .slides = {*folder_ / "slides"},
                                .settings = {.encoder = "builtin", .fallbackMpp = mpp}})
                       .project;
        saveNewProject(project_);
    }

    void noPartOfASlideIsSearchedTwice() {
        const CaseSlide slide = drawnSlide();
        QVERIFY(!knownNuclei(project_, slide));
        QCOMPARE(nucleiWithin(project_, slide, std::array{box(20, 140)}).centres.size(), 9U);
        QVERIFY(!knownNuclei(project_, slide));
        reads_ = 0;
        const SlideNuclei all = nucleiOf(project_, slide);
        QCOMPARE(all.centres.size(), test::cellPlaces(side).size());
        QCOMPARE(reads_, 3);
        QVERIFY(knownNuclei(project_, slide)->centres == all.centres);
        QVERIFY(std::ranges::equal(measuredNuclei(project_, slide, {}), all.centres, {},
                                   &Nucleus::centre));
        QCOMPARE(reads_, 3);
    }

    void nucleiKeepToTissueAndToSavedRegions() {
        CaseSlide slide = drawnSlide();
        const std::string wholeKey = nucleiKey(project_, slide);
        Roi ring = Roi::of(Roi::Kind::Polygon, box(20, 220));
        ring.parts.front().holes = {box(60, 180)};
        saveNucleusRegions(project_, slide.fingerprint, outlinesOf(ring));
        QCOMPARE_NE(nucleiKey(project_, slide), wholeKey);
        QCOMPARE(nucleiOf(project_, slide).centres.size(), 25U - 9U);

        const std::vector<DrawnRegion> corner{{box(0, 60), false}};
        slide.tissue = std::make_shared<TissueMask>(withDrawnRegions(*slide.tissue, corner));
        QCOMPARE(knownNuclei(project_, slide)->centres.size(), 15U);
        saveNucleusRegions(project_, slide.fingerprint, {});
        QCOMPARE(nucleiKey(project_, slide), wholeKey);
    }

    void detectionCanBeCancelled() {
        const CaseSlide slide = drawnSlide();
        const std::stop_source stop;
        const Progress progress([&](double, std::string_view) { stop.request_stop(); },
                                stop.get_token());
        QVERIFY_THROWS_EXCEPTION(Cancelled, nucleiOf(project_, slide, progress));
        QCOMPARE(nucleiOf(project_, slide).centres.size(), test::cellPlaces(side).size());
    }

    void aLittleDamageIsPassedOverAndNeverCached() {
        const CaseSlide slide = drawnSlide();
        QRect damage(300, 300, 400, 400);
        drawn_->beforeRead = [&](int, const QRect& area) {
            if (area.intersects(damage))
                throw Error("Damaged.");
        };
        VERIFY_ERROR(nucleiOf(project_, slide), "too damaged");
        damage.setSize({60, 60});
        const std::size_t all = test::cellPlaces(side).size();
        const std::size_t some = nucleiOf(project_, slide).centres.size();
        QVERIFY(some < all && some > all - 20);
        damage = {};
        QCOMPARE(nucleiOf(project_, slide).centres.size(), all);
    }

    void aSlideWithoutPixelsOrScaleIsNamed() {
        VERIFY_ERROR(nucleiOf(project_, {.entry = {.features = "a.h5"}}), "a.h5 holds features");
        project_.settings.fallbackMpp.reset();
        VERIFY_ERROR(nucleiOf(project_, openCase(project_, "bert").slides[0]),
                     "bert_HE.png states no µm/px");
    }

    void patchesAreCentredAndMirroredAtTheEdge() {
        const test::DrawnSlide slide({3000, 40}, {1}, [](QPainter& painter) {
            painter.fillRect(0, 0, 1, 1, Qt::red);
            painter.fillRect(2500, 20, 1, 1, Qt::blue);
            painter.fillRect(96, 16, 8, 8, Qt::black);
        });
        const std::vector<SlidePoint> centres{{2500.5, 20.9}, {0.5, 0.5}, {100, 20}};
        const auto pixels = cutNucleusPatches(slide, centres, 3, 1);
        const auto at = [&](int patch, int x, int y) {
            const std::uint8_t* pixel = &pixels[3 * (9 * patch + 3 * y + x)];
            return QColor(pixel[0], pixel[1], pixel[2]);
        };
        QCOMPARE(pixels.size(), 81U);
        QCOMPARE(at(0, 1, 1), Qt::blue);
        QCOMPARE(at(0, 0, 1), Qt::white);
        QCOMPARE(at(1, 0, 0), Qt::red);
        QCOMPARE(at(1, 2, 2), Qt::white);

        // At a quarter of the size, the black square is the middle four pixels of 16.
        const auto reduced = cutNucleusPatches(slide, std::span(centres).last(1), 4, 4);
        QCOMPARE(std::ranges::count_if(reduced, [](int value) { return value < 128; }), 12);
        QVERIFY(cutNucleusPatches(slide, {}, 27, 1).empty());
    }

    void importedCentresCountUntilForgotten() {
        const CaseSlide slide = openCase(project_, "bert").slides[0];
        const std::size_t detected = nucleiOf(project_, slide).centres.size();
        QCOMPARE(detected, test::cellPlaces(160).size());
        const std::string detectedKey = nucleiKey(project_, slide);

        const auto text = "x,y,class\n40.7,40.8,T\n100,60,\n7,9,B\n";
        applyNucleiImport(project_, planned(text, {.caseId = "bert"}));
        QVERIFY(planned(text, {.caseId = "bert"}).slides.front().replaces);
        std::filesystem::remove_all(project_.folder / "cache");
        const SlideNuclei nuclei = *knownNuclei(project_, slide);
        QVERIFY(nuclei.isImported);
        QCOMPARE(nuclei.classes, (std::vector<std::string>{"B", "T"}));
        QCOMPARE(nuclei.labels, (std::vector{1, -1, 0}));
        QCOMPARE(nucleiWithin(project_, slide, std::array{box(0, 20)}).labels, std::vector{0});
        const auto measured = measuredNuclei(project_, slide, {});
        VERIFY_NEAR(measured[0].haematoxylin, 0.8, 0.1);
        QCOMPARE_LT(measured[1].haematoxylin, 0.1F);
        QCOMPARE_NE(nucleiKey(project_, slide), detectedKey);

        QVERIFY(forgetImportedNuclei(project_, slide.fingerprint));
        QVERIFY(!forgetImportedNuclei(project_, slide.fingerprint));
        QCOMPARE(nucleiOf(project_, slide).centres.size(), detected);
        QCOMPARE(nucleiKey(project_, slide), detectedKey);
    }

    void tablesAreReadAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("plain") << QByteArray("image,x,y\nbert,10.5,20\n");
        QTest::newRow("German") << QByteArray("Kerne\n\nY;X;Image ID\r\n20;10,5;BERT\r\n");
        QTest::newRow("file") << QByteArray("file,center_x,center_y\nC:\\s\\bert_HE.png,10.5,2e1");
        QTest::newRow("both units") << QByteArray("case,x_um,y_um,x_px,y_px\nbert,1,1,10.5,20");
        QTest::newRow("QuPath") << QByteArray(
            "Image\tObject type\tCentroid X µm\tCentroid Y µm\tNucleus: Area\n"
            "bert_HE.png - 20x\tCell\t5.25\t10\t31\n");
    }

    void tablesAreReadAsPeopleSaveThem() {
        QFETCH(QByteArray, text);
        const NucleiImport result = planned(text.toStdString());
        QCOMPARE(result.slides.size(), 1U);
        QCOMPARE(result.slides[0].caseId, "bert");
        QVERIFY(result.slides[0].nuclei.centres == (std::vector<SlidePoint>{{10.5, 20}}));
        QVERIFY(result.notes.empty());
    }

    void everyRowLeftOutIsAccountedFor() {
        const NucleiImport result = planned("case,stain,x,y\n"
                                            "anna,cd3,1,2\nanna,,3,4\ncarl,HE,5,6\nbert,HE,NA,8\n"
                                            "bert,HE,9,10\nbert,HE,9,10\nbert,HE,9000,1\n");
        QCOMPARE(result.slides.size(), 2U);
        QCOMPARE(result.slides[0].stain, "CD3");
        const std::vector<std::string> notes{
            "Rows that hold no number for x or y (1): 4.",
            "Rows that fit several slides, so that a stain must be named: anna (1).",
            "Rows that match no slide: carl HE (1).", "Rows that lie outside their slide (1): 7.",
            "Rows that repeat an earlier centre (1): 6."};
        QCOMPARE(result.notes, notes);
        const NucleiImport withUnits = planned("image,x,y\n,[µm],[µm]\nbert,3,4\n");
        QVERIFY(withUnits.slides.at(0).nuclei.centres == (std::vector<SlidePoint>{{6, 8}}));
        QCOMPARE(planned("who,x,y\nanna,1,2\nbert,3,4\n", {.caseId = "bert"}).notes.at(0),
                 "Rows that are for another case or stain than was asked for: anna (1).");
    }

    void doubtfulTablesAreRefused() {
        VERIFY_ERROR(planned("x,y\n1,2\n"), "Say which case");
        VERIFY_ERROR(planned("x,y\n1,2\n", {.caseId = "anna"}), "a stain must be named");
        VERIFY_ERROR(planned("image,x,y\nanna,1,2\n", {.caseId = "bert"}), "for another case");
        VERIFY_ERROR(planned("image,x mm,y mm\nbert,1,2\n"), "needs columns");
        VERIFY_ERROR(planned("image;x;y\nbert;1,250;2\n"), "decimals or thousands");
        VERIFY_ERROR(planned("image,x,y\nbert,300,2\n", {.unit = CentreUnit::Microns}),
                     "another unit");
    }

    void quPathsCellsGiveTheCentresOfTheirNuclei() {
        const NucleiImport result = planned(R"([
            {"type": "Feature", "properties": {"objectType": "annotation"},
             "geometry": {"type": "Polygon", "coordinates": [[[0,0],[90,0],[0,90],[0,0]]]}},
            {"type": "Feature",
             "properties": {"objectType": "cell", "classification": {"name": "Tumor"}},
             "geometry": {"type": "Polygon", "coordinates": [[[0,0],[60,0],[0,60],[0,0]]]},
             "nucleusGeometry": {"type": "Polygon", "coordinates": [[[3,3],[9,3],[3,12],[3,3]]]}},
            {"type": "Feature", "properties": {"objectType": "annotation"},
             "geometry": {"type": "MultiPoint", "coordinates": [[20,30],[40,50]]}}])",
                                            {.caseId = "anna", .stain = "he"});
        const ImportedNuclei& nuclei = result.slides.at(0).nuclei;
        QCOMPARE(nuclei.labels, (std::vector{0, -1, -1}));
        QCOMPARE_LT(distance(nuclei.centres[0], {5, 6}), 1e-4);
        QCOMPARE(result.notes.at(0), "Objects that are no cells, detections or points (1): 1.");
    }

    void anExportHoldsNoIdAndImportsAgain() {
        const CaseSlide slide = openCase(project_, "anna").slides[1];
        const std::string text = toCsv(nucleiTable(project_, "anna", slide, Anonymiser(project_)));
        QVERIFY(!text.contains("anna"));
        const SlideImport again = planned(text).slides.at(0);
        QCOMPARE(again.fingerprint, slide.fingerprint);
        const auto isNear = [](SlidePoint a, SlidePoint b) { return distance(a, b) < 0.001; };
        QVERIFY(
            std::ranges::equal(again.nuclei.centres, nucleiOf(project_, slide).centres, isNear));
    }

    void aNewerOrDamagedStoreIsRefused() {
        const auto file = project_.folder / "nuclei/f.json";
        writeFile(file, R"({"format_version": 2})");
        VERIFY_ERROR(loadImportedNuclei(project_, "f"), "f.json has format version 2");
        writeFile(file, R"({"format_version": 1, "centres": {"x": [1], "y": [2]},
                            "labels": [1], "classes": ["a"]})");
        VERIFY_ERROR(loadImportedNuclei(project_, "f"), "f.json is damaged");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::SlideNucleiTest)
#include "slide_nuclei_test.moc"
