#include "core/io/files.h"
#include "tests/support/checks.h"
#include "tests/support/drawn_slide.h"
#include "ui/viewer/case_viewer.h"
#include "viz/figures/save_figure.h"
#include "viz/view/colours.h"
#include "viz/view/scene_figure.h"

#include <QAction>
#include <QImageReader>

namespace stainscope {

/// One patch at the far corner of a 100,000 px slide is black. Its heatmap cell must hide it.
class RegistrationTest : public QObject {
    Q_OBJECT

    static constexpr double side = 224 * 0.5 / 0.499;
    static constexpr SlideRect patch{444 * side, 444 * side, side, side};

    struct Rendering {
        QImage tissue;
        QImage heatmap;
        double pixelsPerPoint = 1;
    };

    static CaseSlides caseWith(double degrees, bool isMirrored) {
        const QSize size(100'000, 100'000);
        const std::vector downsamples{1., 4.00015, 16.0011, 64.009};
        const auto marked = std::make_shared<test::DrawnSlide>(size, downsamples, [](QPainter& on) {
            on.fillRect(QRectF(patch.x, patch.y, side, side), Qt::black);
        });
        return {"case",
                {test::caseSlide("H&E", std::make_shared<test::DrawnSlide>(size, downsamples), 0.5,
                                 Alignment(0.5)),
                 test::caseSlide("CD3", marked, 0.499,
                                 test::turnedAlignment(0.499, degrees, isMirrored, patch.centre(),
                                                       {49'000, 49'000}))}};
    }

    /// `slack` is in pixels: how near to the patch's edge a pixel may be of either colour.
    static void verify(const Rendering& shown, const PaneGeometry& pane, double slack) {
        const auto toPixels =
            pane.toScreen.then(Affine<ScreenSpace, ScreenSpace>::scaling(shown.pixelsPerPoint));
        const auto toSlide = toPixels.inverse();
        const ScreenPoint middle = toPixels(patch.centre());
        const double half = side / 2 * toPixels.scale();
        const QRgb hottest = sequentialColour(1).rgb();

        ScreenPoint moment;
        double darkness = 0;
        const int reach = qCeil(half * std::numbers::sqrt2) + 4;
        for (int y = qRound(middle.y) - reach; y <= qRound(middle.y) + reach; ++y) {
            for (int x = qRound(middle.x) - reach; x <= qRound(middle.x) + reach; ++x) {
                const ScreenPoint pixel{x + 0.5, y + 0.5};
                const SlidePoint offset = toSlide(pixel) - patch.centre();
                const double beyond =
                    std::max(std::abs(offset.x), std::abs(offset.y)) * toPixels.scale() - half;
                if (std::abs(beyond) > slack)
                    QCOMPARE(shown.heatmap.pixel(x, y) == hottest, beyond < 0);
                if (beyond > 4)
                    continue;
                const double dark = 1 - qGreen(shown.tissue.pixel(x, y)) / 255.;
                darkness += dark;
                moment = moment + pixel * dark;
            }
        }
        // The tissue is where the cell is, and as large.
        QCOMPARE_LE(distance(moment * (1 / darkness), middle), 0.1 + slack);
        VERIFY_NEAR(std::sqrt(darkness), 2 * half, 0.2 + slack);
    }

private Q_SLOTS:
    void cellCoversItsPatch_data() {
        QTest::addColumn<double>("degrees");
        QTest::addColumn<bool>("isMirrored");
        QTest::addColumn<QString>("objective");
        QTest::addColumn<bool>("isOnLattice");
        QTest::newRow("upright") << 0. << false << "objective20" << true;
        QTest::newRow("turned") << 37. << false << "objective10" << true;
        QTest::newRow("mirrored") << 0. << true << "objective4" << true;
        QTest::newRow("mirrored and turned") << -118. << true << "objective10" << true;
        QTest::newRow("from afar") << 201. << true << "objective1" << true;
        QTest::newRow("imported patches") << 63. << true << "objective10" << false;
    }

    void cellCoversItsPatch() {
        QFETCH(const double, degrees);
        QFETCH(const bool, isMirrored);
        QFETCH(const QString, objective);
        QFETCH(const bool, isOnLattice);
        const SlidePoint first = isOnLattice ? SlidePoint{} : SlidePoint{17, 101};
        const auto patches = std::make_shared<CasePatches>(
            std::vector<PatchGrid>{{}, {side, {first, {patch.x, patch.y}}}});

        CaseViewer viewer;
        viewer.resize(700, 600);
        viewer.show();
        viewer.setCase(caseWith(degrees, isMirrored));
        viewer.setPatches(patches);
        viewer.setHeatmap(makeHeatmap({.attention = {0, 1}}, *patches));
        viewer.centreOnNode(1);
        for (const QString& name : QStringList{"maximisePane", "showOverview", objective})
            viewer.findChild<QAction*>(name)->trigger();
        if (degrees != 0)
            viewer.findChild<QAction*>("turnLeft")->trigger();
        const PaneGeometry pane = viewer.paneGeometries().at(0);
        QCOMPARE(pane.toScreen.determinant() < 0, isMirrored);

        const test::ScratchFolder folder;
        const auto exported = [&](const char* name, int scale) {
            const Figure figure = sceneFigure(viewer.scene());
            saveFigure(folder / name, figure, 96 * scale);
            QImageReader reader(toQString(folder / name));
            reader.setScaledSize(figure.size.toSize() * scale);
            return reader.read();
        };
        Rendering screen{.pixelsPerPoint = viewer.devicePixelRatio()};
        Rendering png{.pixelsPerPoint = 2};
        Rendering svg;
        for (const auto image : {&Rendering::tissue, &Rendering::heatmap}) {
            viewer.setHeatmapStyle({.opacity = image == &Rendering::heatmap ? 1. : 0.});
            QTRY_VERIFY_WITH_TIMEOUT(!viewer.isLoading(), 30'000);
            screen.*image = viewer.grab().toImage();
            png.*image = exported("figure.png", 2);
            if (objective == "objective4")
                svg.*image = exported("figure.svg", 1);
        }
        verify(screen, pane, 0.01);
        verify(png, pane, 0.01);
        if (objective == "objective4")
            verify(svg, pane, 1); // The reader resamples it.
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::RegistrationTest)
#include "registration_test.moc"
