#include "core/io/files.h"
#include "tests/support/checks.h"
#include "tests/support/drawn_slide.h"
#include "viz/figures/save_figure.h"
#include "viz/view/pane_marks.h"
#include "viz/view/pane_raster.h"
#include "viz/view/patch_picture.h"
#include "viz/view/scene_figure.h"
#include "viz/view/tile_sampler.h"

#include <future>
#include <limits>

namespace stainscope {

class DrawingTest : public QObject {
    Q_OBJECT

    static constexpr float dropped = std::numeric_limits<float>::quiet_NaN();

    /// Four patches in a row on a white slide, or on none.
    static Scene rowScene(const Explanation& explanation, HeatmapChoice choice = {}) {
        const auto patches = std::make_shared<CasePatches>(
            std::vector<PatchGrid>{{100, {{0, 0}, {100, 0}, {200, 0}, {300, 0}}}});
        const auto slide = std::make_shared<test::DrawnSlide>(QSize(400, 400), std::vector{1.});
        Scene scene =
            wholeCaseScene({"patient 7", {test::caseSlide("CD3", slide, 1, Alignment(1))}}, patches,
                           makeHeatmap(explanation, *patches, choice));
        scene.heatmapStyle.opacity = 1;
        return scene;
    }

    static QSet<QRgb> coloursAt(const Scene& scene, SlidePoint point) {
        const QImage image = renderFigure(sceneFigure(scene), 96);
        const QPoint pixel = toQPoint(scene.geometryOf(0).toScreen(point)).toPoint();
        QSet<QRgb> colours;
        for (int x = 0; x < 16; ++x)
            colours << image.pixel(pixel + QPoint(x, 0));
        return colours;
    }

private Q_SLOTS:
    void turnedTilesJoinWithoutSeams() {
        const auto shade = [](SlidePoint point) {
            return 127.5 + 120 * std::sin(point.x / 7 + point.y / 9);
        };
        QImage whole(700, 700, QImage::Format_RGB32);
        for (int y = 0; y < 700; ++y)
            for (int x = 0; x < 700; ++x)
                whole.setPixel(x, y, qRgb(qRound(shade({x + 0.5, y + 0.5})), 0, 0));
        const auto slide = std::make_shared<test::DrawnSlide>(
            whole.size(), std::vector{1.}, [&](QPainter& on) { on.drawImage(0, 0, whole); });
        const CaseSlides slides{"", {test::caseSlide("H&E", slide, 1, Alignment(1))}};

        for (const Affine<ScreenSpace, SlideSpace> toSlide :
             {Affine<ScreenSpace, SlideSpace>{0.9, -0.5, 250.3, 0.5, 0.9, 130.6},
              {0, -1, 555.2, -1, 0, 556.1},
              {0.05, 0, 250, 0, 0.05, 250}}) {
            const PixelMesh mesh({333, 301}, PixelMesh::largestBlock, toSlide.scale(),
                                 [&](QPointF pixel) { return toSlide(toScreenPoint(pixel)); });
            const QImage picture = sampleTiles(waitingTileSupply(slides)(0, mesh), mesh, ~0U);
            double worst = 0;
            for (int y = 0; y < picture.height(); ++y)
                for (int x = 0; x < picture.width(); ++x)
                    worst = std::max(worst, std::abs(qRed(picture.pixel(x, y)) -
                                                     shade(toSlide({x + 0.5, y + 0.5}))));
            QCOMPARE_LE(worst, 2);
        }
    }

    void missingTilesAreAskedForCoarseFirstThenFromTheCentre() {
        const auto source = std::make_shared<TileSource>(
            std::make_shared<test::DrawnSlide>(QSize(8000, 8000), std::vector{1., 4.}),
            std::make_shared<TileCache>(1 << 20));
        const PixelMesh mesh({768, 768}, PixelMesh::largestBlock, 1,
                             [](QPointF pixel) { return SlidePoint{pixel.x(), pixel.y()}; });
        std::vector<TileRequest> requests = VisibleTiles(source, mesh).requests();
        std::ranges::sort(requests, {}, &TileRequest::rank);
        QCOMPARE(requests.size(), 10U);
        QCOMPARE(requests[0].key, TileKey(2, 0, 0));
        QCOMPARE(requests[1].key, TileKey(0, 1, 1));
    }

    void droppedPatchesDifferFromLowOnes() {
        Scene scene = rowScene({.attention = {2, 3, 6, dropped}});
        QCOMPARE(scene.heatmap->lowest, 2);
        QCOMPARE(scene.heatmap->highest, 6);
        QCOMPARE(coloursAt(scene, {50, 50}), QSet{sequentialColour(0).rgb()});
        QCOMPARE(coloursAt(scene, {150, 50}), QSet{sequentialColour(0.25).rgb()});
        QCOMPARE(coloursAt(scene, {350, 50}), QSet({droppedVeil.rgb(), droppedLines.rgb()}));

        scene.heatmapStyle.threshold = 0.3;
        QCOMPARE(coloursAt(scene, {150, 50}), QSet{qRgb(255, 255, 255)});
        QCOMPARE(coloursAt(scene, {250, 50}), QSet{sequentialColour(1).rgb()});
    }

    void signedMapsKeepZeroInTheMiddle() {
        const Explanation explanation{.classes = {"negative", "positive"},
                                      .contribution = {-1, 0, 4, 2},
                                      .contributionClass = 1};
        QCOMPARE(heatmapChoices(explanation).size(), 1U);
        const Scene scene = rowScene(explanation, {HeatmapChoice::Kind::Contribution});
        QCOMPARE(scene.heatmap->title, "Contribution to positive");
        QCOMPARE(scene.heatmap->scaled(-1), -0.25);
        QCOMPARE(coloursAt(scene, {150, 50}), QSet{divergingColour(0).rgb()});
        QVERIFY(!rowScene(explanation).heatmap);
    }

    void flatnessIsJudgedBeforeScalingAndSumming() {
        QVERIFY(isFlat(std::vector{0.500F, 0.503F, dropped}));
        QVERIFY(!isFlat(std::vector{0.001F, 0.003F}));
        const Explanation even{
            .attention = {0.5, 1, 0.5, 1},
            .layers = {{.score = {0.5, 0.5, 0.5, 0.5}}, {.score = {dropped, 0.5, dropped, 0.5}}}};
        QVERIFY(rowScene(even).heatmap->isFlat);
        QVERIFY(!rowScene({.attention = even.attention}).heatmap->isFlat);
    }

    void featuresAloneShowAsPatchesOnBlankGround() {
        Scene scene = rowScene({});
        scene.slides.slides[0].slide.reset();
        QCOMPARE_NE(coloursAt(scene, {50, 50}), QSet{qRgb(255, 255, 255)});
        QCOMPARE(coloursAt(scene, {50, 250}), QSet{qRgb(255, 255, 255)});
    }

    void theMaskShowsWhyGroundWasLeftOut() {
        Scene scene = rowScene({});
        QImage ground(4, 1, QImage::Format_Grayscale8);
        std::ranges::copy(std::array{Ground::Glass, Ground::Tissue, Ground::Ink, Ground::Blurred},
                          reinterpret_cast<Ground*>(ground.bits()));
        scene.slides.slides[0].tissue =
            std::make_shared<TissueMask>(ground, SlideRect{0, 0, 400, 400});
        scene.showsTissueMask = true;
        QSet<QRgb> all;
        for (const double x : {50, 150, 250, 350}) {
            const QSet<QRgb> own = coloursAt(scene, {x, 200});
            QVERIFY(!all.contains(own));
            all += own;
        }
    }

    void figuresNameNoPatientAndPaintOnAnyThread() {
        Scene scene = rowScene({.attention = {1, 2, 3, 4}});
        scene.slides.slides.push_back({.entry = {.stain = "CD20", .path = "patient 7.svs"},
                                       .problem = "patient 7.svs is truncated."});
        const test::ScratchFolder folder;
        const Figure figure =
            sceneFigure(wholeCaseScene(scene.slides, scene.patches, scene.heatmap));
        std::async(std::launch::async, [&] { saveFigure(folder / "case.svg", figure); }).get();
        const std::string svg = readFile(folder / "case.svg");
        QVERIFY(svg.contains("CD20") && svg.contains("µm") && svg.contains("Attention"));
        QVERIFY(!svg.contains("patient"));
    }

    void patchPicturesStandTheSameWayUp() {
        // A red dot in the top left of the patch as the reference has it.
        const Alignment turned = test::turnedAlignment(2, 90, true, {100, 100}, {150, 150});
        const auto dotted = [](SlidePoint dot, double radius) {
            return std::make_shared<test::DrawnSlide>(
                QSize(300, 300), std::vector{1.}, [=](QPainter& on) {
                    on.fillRect(QRectF(dot.x - radius, dot.y - radius, 2 * radius, 2 * radius),
                                Qt::red);
                });
        };
        const CasePoint dot{120, 140};
        const CaseSlides slides{
            "",
            {test::caseSlide("H&E", dotted({120, 140}, 8), 1, Alignment(1)),
             test::caseSlide("CD3", dotted(turned.toSlide(dot), 4), 2, turned)}};
        const CasePatches patches{{{100, {{100, 100}}}, {50, {{75, 75}}}}};
        for (const QImage& picture :
             {patchPicture(slides, patches, 0, 50), patchPicture(slides, patches, 1, 50),
              samePlacePicture(slides, patches, 0, 1, 50),
              samePlacePicture(slides, patches, 1, 0, 50)}) {
            QCOMPARE(picture.pixel(10, 20), qRgb(255, 0, 0));
            QCOMPARE(picture.pixel(20, 10), qRgb(255, 255, 255));
        }
    }

    void scaleBarsAreRoundLengths() {
        QCOMPARE(scaleBarFor(0.5, 160).label, "50 µm");
        QCOMPARE(scaleBarFor(0.5, 160).points, 100);
        QCOMPARE(scaleBarFor(20, 160).label, "2 mm");
    }

    void coloursAreOrderedAndStable() {
        for (int step = 0; step < 10; ++step) {
            QCOMPARE_LT(qGray(sequentialColour(step / 10.).rgb()),
                        qGray(sequentialColour((step + 1) / 10.).rgb()));
            for (const int side : {-1, 1})
                QCOMPARE_GT(qGray(divergingColour(side * step / 10.).rgb()),
                            qGray(divergingColour(side * (step + 1) / 10.).rgb()));
        }
        QCOMPARE(stainColour("H&E"), stainColour("he"));
        QCOMPARE(stainColour("Sox-10"), stainColour("SOX10"));
        QCOMPARE_NE(stainColour("CD3"), stainColour("CD20"));
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::DrawingTest)
#include "drawing_test.moc"
