#include "core/pipeline/measures.h"
#include "core/pipeline/patch_facts.h"
#include "tests/support/checks.h"
#include "tests/support/drawn_slide.h"
#include "tests/viz/nuclei/scattered_nuclei.h"
#include "viz/figures/save_figure.h"
#include "viz/graph/shown_graph.h"
#include "viz/nuclei/detection_overlay.h"
#include "viz/nuclei/neighbour_overlay.h"
#include "viz/nuclei/nucleus_cells.h"
#include "viz/view/scene_figure.h"

namespace stainscope {
namespace {

using test::ScatteredNuclei;

/// Each pixel's blue is its code.
QImage codesOf(const Cells& cells, const PixelMesh& mesh) {
    Tints tints;
    for (int code = 0; code < 256; ++code)
        tints.set(code, QColor(0, 0, code), 1);
    QImage picture(mesh.size(), QImage::Format_RGB32);
    picture.fill(0);
    tintCells(picture, mesh, cells, tints, 1);
    return picture;
}

/// Of a white slide, one point to a pixel, with the caption above it.
Scene sceneOf(int pixels) {
    const auto slide = std::make_shared<test::DrawnSlide>(QSize(pixels, pixels), std::vector{1.});
    return {.slides = {.slides = {test::caseSlide("H&E", slide, 1, Alignment(1))}},
            .panes = {{.camera = {.centre = {pixels / 2., pixels / 2.}}}},
            .paneSize = QSizeF(pixels, pixels)};
}

QColor colourAt(const QImage& picture, SlidePoint point) {
    return picture.pixelColor(static_cast<int>(point.x), static_cast<int>(point.y + captionHeight));
}

} // namespace

class NucleusDrawingTest : public QObject {
    Q_OBJECT

    ScatteredNuclei few_{12};

private Q_SLOTS:
    void theIndexFindsWhatASearchDoes() {
        std::vector<SlidePoint> points = few_.nuclei.centres;
        points.push_back({-5e4, 9e5});
        const auto index = indexCentres(points, 0.001);
        for (const SlideRect area : {SlideRect{33, 71, 90, 55},
                                     {-1e6, -1e6, 3e6, 3e6},
                                     {0, -90, 500, 40},
                                     {-6e4, 8e5, 2e4, 2e5}}) {
            std::ptrdiff_t found = 0;
            index.forEachIn(area, [&](const NumberedPoint&) { ++found; });
            QCOMPARE(found, std::ranges::count_if(
                                points, [&](SlidePoint point) { return area.contains(point); }));
        }
        indexCentres({}, 1).forEachIn({0, 0, 9, 9}, [](const NumberedPoint&) { QFAIL("found"); });
    }

    void marksLieExactlyOnTheirNuclei_data() {
        QTest::addColumn<bool>("isSquare");
        QTest::addColumn<double>("degrees");
        QTest::addColumn<bool>("isMirrored");
        for (const bool isSquare : {false, true})
            for (const double degrees : {0, 33, 90})
                QTest::addRow("square %d at %g", isSquare, degrees)
                    << isSquare << degrees << (degrees == 33);
    }

    void marksLieExactlyOnTheirNuclei() {
        QFETCH(bool, isSquare);
        QFETCH(double, degrees);
        QFETCH(bool, isMirrored);
        constexpr double radius = 11;
        constexpr double scale = 0.9;
        const std::vector<SlidePoint>& centres = few_.nuclei.centres;
        std::vector<std::uint8_t> codes;
        for (std::size_t i = 0; i < centres.size(); ++i)
            codes.push_back(1 + i * 37 % 250);
        const NucleusCells cells(
            centres, {}, codes,
            {isSquare ? NucleusCells::Shape::Square : NucleusCells::Shape::Disc, radius, radius});
        const Alignment view =
            test::turnedAlignment(scale, degrees, isMirrored, {75, 50}, {120, 120});
        const auto toSlide = [&](QPointF pixel) {
            const CasePoint point = view.toCase({pixel.x(), pixel.y()});
            return SlidePoint{point.x, point.y};
        };
        const QImage picture = codesOf(cells, PixelMesh({150, 101}, 64, scale, toSlide));

        int wrong = 0;
        for (int pixel = 0; pixel < 150 * 101; ++pixel) {
            const auto [y, x] = std::div(pixel, 150);
            const SlidePoint point = toSlide({x + 0.5, y + 0.5});
            int expected = 0;
            for (std::size_t i = 0; i < centres.size(); ++i) {
                const auto [dx, dy] = point - centres[i];
                if ((isSquare ? std::max(std::abs(dx), std::abs(dy)) : std::hypot(dx, dy)) < radius)
                    expected = std::max<int>(expected, codes[i]);
            }
            wrong += qBlue(picture.pixel(x, y)) == expected ? 0 : 1;
        }
        QCOMPARE(wrong, 0);
    }

    void atLowPowerSquaresSumUpTheirNuclei() {
        const std::vector<SlidePoint> centres{{10, 10}, {30, 10}, {10, 30}, {30, 30}, {50, 50}};
        const std::vector<std::uint8_t> codes{10, 200, 10, 70, 10};
        const PixelMesh mesh({20, 20}, 64, 25, [](QPointF pixel) {
            return SlidePoint{25 * pixel.x(), 25 * pixel.y()};
        });
        for (const auto [summary, expected] : {std::pair(NucleusCells::Summary::Mean, 60),
                                               {NucleusCells::Summary::Prevailing, 10}}) {
            const QImage picture = codesOf(
                NucleusCells(centres, {}, codes, {.nucleusRadius = 4, .summary = summary}), mesh);
            QCOMPARE(qBlue(picture.pixel(1, 1)), expected);
            QCOMPARE(qBlue(picture.pixel(9, 9)), 0);
        }
    }

    void dimmingLeavesOnlyTheHighestBright() {
        const Explanation explanation{.attention = {0.1F, 0.6F, 0.35F}, .ofNuclei = true};
        const CasePatches patches{{{20, {{10, 10}, {50, 10}, {90, 10}}}}};
        QCOMPARE(heatmapChoices(explanation).size(), 2U);
        QCOMPARE(heatmapChoices({.attention = {1}}).size(), 1U);
        Scene scene = sceneOf(200);
        scene.heatmap = makeHeatmap(explanation, patches, {HeatmapChoice::Kind::Dimmed});
        scene.heatmapStyle.opacity = 1;
        const QImage picture = renderFigure(sceneFigure(scene), 96);
        QCOMPARE(colourAt(picture, {20, 20}), Qt::black);
        QCOMPARE(colourAt(picture, {51, 11}), Qt::white);
        VERIFY_NEAR(colourAt(picture, {100, 20}).red(), 128, 2);
        QCOMPARE(colourAt(picture, {100, 100}), Qt::black);
    }

    void overlaysReachFigures() {
        const auto dots = std::make_shared<DetectionOverlay>();
        dots->add(0, few_.nuclei, 0.5);
        Scene scene = sceneOf(400);
        scene.overlays = {dots};
        const QImage picture = renderFigure(sceneFigure(scene), 96);
        const auto& labels = few_.nuclei.labels;
        const auto colourOf = [&](int label) {
            return colourAt(picture,
                            few_.nuclei.centres[std::ranges::find(labels, label) - labels.begin()]);
        };
        QCOMPARE_NE(colourOf(0), QColor(Qt::white));
        QCOMPARE_NE(colourOf(0), colourOf(1));

        scene.overlays = {dots->scrubbed([](std::string_view) { return "removed"; }),
                          std::make_shared<NeighbourOverlay>(few_.analysis)};
        const std::string drawing = encodeFigure("nuclei.svg", sceneFigure(scene));
        QVERIFY(drawing.contains("Imported nuclei: 144"));
        QVERIFY(drawing.contains("removed") && !drawing.contains("high "));
        QVERIFY(drawing.contains("Coefficient") && !drawing.contains("zoom in"));
    }

    void coefficientsAreMeansOverTheFolds() {
        const Explanation explanation{.attention = {0.5, 0.5},
                                      .edges = {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
                                      .folds = {{.layers = {{.attention = {-1, 0.5, 0, 0}}}},
                                                {.layers = {{.attention = {0, 1, 0, 0}}}}},
                                      .ofNuclei = true};
        const std::vector<Neighbour> neighbours = neighboursOfNucleus(explanation, 0);
        QCOMPARE(neighbours.size(), 2U);
        QCOMPARE(neighbours[0].node, 1U);
        QCOMPARE(neighbours[0].attention, 0.75F);
        QCOMPARE(neighbours[1].attention, -0.5F);
        QVERIFY(hasNeighbourGraph(explanation));
        QCOMPARE(graphLayerCount(explanation), 0U);
    }

    void concentrationIsOfEachStain() {
        Explanation explanation{.stains = {"H&E", "CD3", "CD20"}, .ofNuclei = true};
        explanation.attention.assign(25, 0.02F);
        explanation.attention[3] = 0.52F;
        explanation.nodeStain.assign(20, 0);
        explanation.nodeStain.resize(25, 1);
        const CaseMeasures measures = CaseMeasures::of(explanation);
        VERIFY_NEAR(measures.value(Measure::NucleusFocus, {"H&E"}, {}), 0.54 / 0.9, 1e-6);
        VERIFY_NEAR(measures.value(Measure::NucleusFocus, {"CD3"}, {}), 0.1, 1e-6);
        QVERIFY(std::isnan(measures.value(Measure::NucleusFocus, {"CD20"}, {})));
        QCOMPARE(measures.value(Measure::NucleusCount, {"CD3"}, {}), 5);
        QVERIFY(!measures.has(Measure::StainAttention));
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::NucleusDrawingTest)
#include "nucleus_drawing_test.moc"
