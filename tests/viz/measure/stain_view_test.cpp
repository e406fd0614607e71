#include "core/pipeline/measure/dab_measurement.h"
#include "tests/support/checks.h"
#include "tests/support/drawn_slide.h"
#include "viz/charts/paint_chart.h"
#include "viz/figures/save_figure.h"
#include "viz/measure/attention_dab_chart.h"
#include "viz/measure/stain_view.h"
#include "viz/view/scene_figure.h"

#include <QColorSpace>

using namespace stainscope;
using namespace stainscope::test;
using Kind = StainView::Kind;

namespace {

constexpr int side = 512;

/// White glass, with bands of haematoxylin, of `second` at 0.7, and of `second` at 0.3. The lower
/// half is no tissue.
CaseSlide banded(const std::string& stain, Dye second, const QByteArray& profile = {}) {
    auto slide =
        std::make_shared<DrawnSlide>(QSize(side, side), std::vector{1.0}, [=](QPainter& p) {
            p.fillRect(0, 0, 64, side, dyeColour(Dye::Haematoxylin, 0.6));
            p.fillRect(64, 0, 64, side, dyeColour(second, 0.7));
            p.fillRect(128, 0, 64, side, dyeColour(second, 0.3));
        });
    slide->facts.iccProfile = profile;
    QImage ground(1, 2, QImage::Format_Grayscale8);
    *ground.scanLine(0) = std::to_underlying(Ground::Tissue);
    *ground.scanLine(1) = std::to_underlying(Ground::Glass);
    CaseSlide made = caseSlide(stain, slide, 2, Alignment(2));
    made.tissue = std::make_shared<TissueMask>(ground, slide->facts.bounds);
    return made;
}

struct Exported {
    Scene scene;
    QImage image;

    Exported(const CaseSlides& slides, Kind kind, const DabThresholds& thresholds = {})
        : scene(wholeCaseScene(slides)) {
        scene.stainView =
            std::make_shared<StainView>(kind, slides, separateStains(slides), thresholds);
        for (Pane& pane : scene.panes)
            pane.camera = {.centre = {side, side}, .micronsPerPoint = 8};
        image = renderFigure(sceneFigure(scene), 96);
    }

    [[nodiscard]] QRgb band(std::size_t pane, int index, double y = 100) const {
        return image.pixel(
            toQPoint(scene.geometryOf(pane).toScreen({32 + 64. * index, y})).toPoint());
    }
};

int difference(QRgb a, QRgb b) {
    return std::max({std::abs(qRed(a) - qRed(b)), std::abs(qGreen(a) - qGreen(b)),
                     std::abs(qBlue(a) - qBlue(b))});
}

bool isMarked(QRgb colour) {
    return difference(colour, dabPositiveColour.rgb()) < 60;
}

} // namespace

class StainViewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void showsOneDyeAlone() {
        const CaseSlides slides{.slides = {banded("H&E", Dye::Eosin), banded("CD3", Dye::Dab),
                                           banded("PAS", Dye::Eosin)}};
        const Exported nuclei(slides, Kind::Haematoxylin);
        const Exported second(slides, Kind::EosinOrDab);
        for (const auto& [pane, dye] : {std::pair{0, Dye::Eosin}, {1, Dye::Dab}}) {
            QCOMPARE_LE(difference(nuclei.band(pane, 0), dyeColour(Dye::Haematoxylin, 0.6)), 8);
            QCOMPARE_LE(difference(nuclei.band(pane, 1), qRgb(255, 255, 255)), 8);
            QCOMPARE_LE(difference(second.band(pane, 0), qRgb(255, 255, 255)), 8);
            QCOMPARE_LE(difference(second.band(pane, 1), dyeColour(dye, 0.7)), 8);
        }
        QCOMPARE(nuclei.band(2, 1), dyeColour(Dye::Eosin, 0.7));
        QCOMPARE(second.scene.stainView->caption(1), "DAB");
        QCOMPARE_GT(second.image.height(), second.scene.gridSize().height() + 20);
    }

    void marksWhatIsMeasured() {
        const ScratchFolder folder;
        // This profile would make the weak band paler than the threshold.
        const CaseSlides slides{
            .slides = {banded("H&E", Dye::Dab),
                       banded("CD3", Dye::Dab, QColorSpace(QColorSpace::SRgbLinear).iccProfile())}};
        const StainDab measured = measureDab({.folder = folder.path()}, slides, nullptr).at(0);
        for (const auto& [threshold, bands] : {std::pair{0.27, 2}, {0.33, 1}}) {
            DabThresholds thresholds;
            thresholds.set("CD3", threshold);
            const Exported figure(slides, Kind::DabPositive, thresholds);
            QCOMPARE(measured.at(threshold).areaShare, bands / 8.0);
            QCOMPARE(isMarked(figure.band(1, 2)), bands == 2);
            QVERIFY(isMarked(figure.band(1, 1)));
            QVERIFY(!isMarked(figure.band(1, 0)));
            QVERIFY(!isMarked(figure.band(1, 1, 400)));
            QVERIFY(!isMarked(figure.band(0, 1)));
        }
    }

    void plotsAPointForEachPatch() {
        AttentionAndDab stain{.stain = "CD3", .nodes = {7, 9}, .attention = {0.2, 0.6}};
        stain.pixels.resize(2);
        stain.pixels[0].byLevel[0] = stain.pixels[1].byLevel[0] = stain.pixels[1].byLevel[50] = 10;
        const ScatterChart chart = attentionDabChart({&stain, 1}, {}, 9);
        QCOMPARE(chart.groups.at(0).points, (QList<QPointF>{{0, 0.2}, {50, 0.6}}));
        QCOMPARE(chart.marked, QPoint(1, 0));

        QImage image(400, 400, QImage::Format_RGB32);
        QPainter painter(&image);
        const auto targets = paintChart(painter, image.rect(), chart);
        QCOMPARE(targets.size(), 2U);
        QCOMPARE_GT(targets[1].area.x(), targets[0].area.x());
        QCOMPARE_LT(targets[1].area.y(), targets[0].area.y());
        QVERIFY(encodeFigure("plot.svg", chartFigure(chart)).contains("1.00"));
    }
};

QTEST_MAIN(StainViewTest)
#include "stain_view_test.moc"
