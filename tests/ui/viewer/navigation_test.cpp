#include "tests/ui/viewer/two_stains.h"
#include "viz/view/legend.h"

#include <QApplication>
#include <QSemaphore>
#include <QSignalSpy>
#include <QWheelEvent>

namespace stainscope {

class NavigationTest : public QObject {
    Q_OBJECT

    using Rig = test::TwoStains;

    static void scroll(Rig& rig, QPoint at, QPoint pixels, QPoint angle, Qt::ScrollPhase phase) {
        QWheelEvent event(at, at, pixels, angle, {}, {}, phase, false);
        QApplication::sendEvent(&rig.viewer, &event);
    }

    /// How far apart, in points, the two panes show one spot of the case.
    static double misfit(const Rig& rig, CasePoint spot = {300, 1700}) {
        const auto inPane = [&](std::size_t index) {
            const PaneGeometry pane = rig.pane(index);
            return pane.toScreen(rig.slides.slides[index].alignment.toSlide(spot)) -
                   toScreenPoint(pane.frame.topLeft());
        };
        return distance(inPane(0), inPane(1));
    }

private Q_SLOTS:
    void lockedPanesFollowADrag() {
        Rig rig;
        rig.press(Qt::Key_4);
        const QPoint from = rig.middle(1);
        const SlidePoint held = rig.under(1, from);
        rig.drag({from, from + QPoint(20, 5), from + QPoint(60, -35)});
        VERIFY_NEAR(distance(rig.under(1, from + QPoint(60, -35)), held), 0, 1e-6);
        VERIFY_NEAR(misfit(rig), 0, 1e-6);
        VERIFY_NEAR(rig.pane(0).toScreen.scale(), 0.5, 1e-9);
        VERIFY_NEAR(rig.pane(1).toScreen.scale(), 1, 1e-9);
    }

    void wheelAndPinchZoomAboutThePointer() {
        Rig rig;
        const QPoint at = rig.middle(1) + QPoint(80, 40);
        const SlidePoint held = rig.under(1, at);
        const double before = rig.camera(0).micronsPerPoint;
        scroll(rig, at, {}, {0, 120}, Qt::NoScrollPhase);
        scroll(rig, at, {}, {0, 240}, Qt::NoScrollPhase);
        QCOMPARE_GT(rig.camera(0).micronsPerPoint, before / 2);
        QTRY_VERIFY(!rig.viewer.isLoading());
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(),
                                  2, at, at, at, 0.5, {});
        QApplication::sendEvent(&rig.viewer, &pinch);
        VERIFY_NEAR(rig.camera(0).micronsPerPoint, before / 3, 1e-9);
        VERIFY_NEAR(distance(rig.under(1, at), held), 0, 1e-6);
    }

    void trackpadAndArrowsPan() {
        Rig rig;
        rig.press(Qt::Key_4);
        scroll(rig, rig.middle(0), {30, -10}, {60, -20}, Qt::ScrollUpdate);
        VERIFY_NEAR(distance(rig.camera(1).centre, CasePoint{970, 1010}), 0, 1e-6);
        rig.press(Qt::Key_Right, Qt::ShiftModifier);
        QTRY_VERIFY(!rig.viewer.isLoading());
        VERIFY_NEAR(rig.camera(1).centre.x, 970 + 0.9 * rig.pane(0).frame.width(), 1e-6);
    }

    void theSlideCannotBeLost() {
        Rig rig;
        const Camera fitted = rig.camera(0);
        for (int i = 0; i < 100; ++i) {
            rig.press(Qt::Key_Left, Qt::ShiftModifier);
            rig.press(Qt::Key_Minus);
        }
        QCOMPARE_GE(rig.camera(0).centre.x, -1e-6);
        QCOMPARE_LE(rig.camera(0).micronsPerPoint, 10);
        rig.press(Qt::Key_Up);
        rig.press(Qt::Key_0);
        QTRY_VERIFY(!rig.viewer.isLoading());
        QCOMPARE(rig.camera(0), fitted);
    }

    void shiftDragTurnsEveryPane() {
        Rig rig;
        rig.drag({rig.middle(0) + QPoint(100, 0), rig.middle(0) + QPoint(100, 100)},
                 Qt::ShiftModifier);
        VERIFY_NEAR(rig.camera(1).degrees, 45, 1e-6);
        VERIFY_NEAR(misfit(rig), 0, 1e-6);
        rig.press(Qt::Key_R, Qt::ShiftModifier);
        VERIFY_NEAR(rig.camera(1).degrees, 0, 1e-6);
    }

    void unlockedPanesMoveAloneAndRelockOnTheActiveOne() {
        Rig rig;
        rig.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        rig.drag({rig.middle(1), rig.middle(1) + QPoint(50, 0)});
        VERIFY_NEAR(misfit(rig), 50, 1e-6);
        const Camera moved = rig.camera(1);
        rig.press(Qt::Key_S, Qt::ControlModifier | Qt::AltModifier);
        QCOMPARE(rig.camera(0), moved);
    }

    void overviewLeadsToAPlace() {
        Rig rig;
        rig.press(Qt::Key_5);
        rig.click(rig.pane(0).frame.topRight().toPoint() + QPoint(-25, 25));
        QCOMPARE_GT(rig.camera(1).centre.x, 1700);
        QCOMPARE_LT(rig.camera(1).centre.y, 300);
    }

    void cursorShowsInTheOtherPane() {
        Rig rig;
        const QPoint offset(-40, 70);
        const QPoint arm = rig.middle(1) + offset + QPoint(7, 0);
        QCOMPARE(rig.picture().pixelColor(arm), Rig::blue);
        QTest::mouseMove(rig.viewer.windowHandle(), rig.middle(0) + offset);
        QCOMPARE_NE(rig.picture().pixelColor(arm), Rig::blue);
    }

    void gridsHoldAnyNumberOfStains() {
        Rig rig;
        for (const int count : {1, 2, 3, 4, 5, 6, 7, 8, 9, 40}) {
            rig.viewer.setCase({"case", std::vector(count, rig.slides.slides[0])});
            const std::vector<PaneGeometry> panes = rig.viewer.paneGeometries();
            QCOMPARE(std::ssize(panes), count);
            QRegion covered;
            for (const PaneGeometry& pane : panes) {
                QVERIFY(QRectF(0, 0, 1003, 554 - legendHeight).contains(pane.frame));
                QVERIFY(!covered.intersects(pane.frame.toRect()));
                QCOMPARE_GE(std::min(pane.frame.width(), pane.frame.height()),
                            count > 9 ? 40 : 140);
                covered += pane.frame.toRect();
            }
            QCOMPARE(rig.picture().pixelColor(rig.middle(count - 1) - QPoint(0, 10)), Rig::pink);
        }
    }

    void onePaneCanBeMaximised() {
        Rig rig;
        const QPoint caption = rig.pane(1).frame.topLeft().toPoint() + QPoint(40, -10);
        QTest::mouseDClick(rig.viewer.windowHandle(), Qt::LeftButton, {}, caption);
        QCOMPARE(rig.viewer.paneGeometries().size(), 1U);
        QCOMPARE(rig.pane(0).slide, 1U);
        rig.press(Qt::Key_X, Qt::ShiftModifier);
        QCOMPARE(rig.pane(0).slide, 0U);
        rig.press(Qt::Key_X);
        QCOMPARE(rig.viewer.paneGeometries().size(), 2U);
    }

    void twoStainsBlendSwipeAndFlicker() {
        Rig rig;
        const QPoint left = rig.middle(0) - QPoint(60, 0);
        const QPoint right = rig.middle(0) + QPoint(60, 0);
        rig.press(Qt::Key_C);
        VERIFY_NEAR(rig.picture().pixelColor(left).red(), (230 + 120) / 2., 2);
        rig.press(Qt::Key_C);
        QCOMPARE(rig.picture().pixelColor(left), Rig::pink);
        QCOMPARE(rig.picture().pixelColor(right), Rig::blue);
        rig.drag({rig.middle(0), left - QPoint(30, 0)});
        QCOMPARE(rig.picture().pixelColor(left), Rig::blue);
        rig.press(Qt::Key_C);
        for (const QColor colour : {Rig::pink, Rig::blue, Rig::pink})
            QTRY_COMPARE(rig.picture().pixelColor(left), colour);
        rig.press(Qt::Key_C);
        QVERIFY(!rig.viewer.scene().panes[0].second);
    }

    void aClickNamesItsPatchAndADragDoesNot() {
        Rig rig;
        QSignalSpy clicks(&rig.viewer, &CaseViewer::nodeClicked);
        rig.click(toQPoint(rig.pane(1).toScreen({700, 300})).toPoint());
        rig.drag({rig.middle(0), rig.middle(0) + QPoint(30, 0)});
        QCOMPARE(clicks.size(), 1);
        QCOMPARE(clicks[0][0].value<std::size_t>(), 113U);
        rig.viewer.centreOnNode(113);
        VERIFY_NEAR(distance(rig.under(1, rig.middle(1)), SlidePoint{700, 300}), 0, 1e-6);
    }

    void theViewSurvivesANewAlignmentAndScale() {
        Rig rig;
        rig.viewer.centreOnNode(27);
        const SlideRect before = rig.pane(0).visibleArea();
        rig.slides.slides[0].mpp = 0.25;
        rig.slides.slides[0].alignment = Alignment(0.25);
        rig.viewer.setCase(rig.slides);
        VERIFY_NEAR(rig.pane(0).visibleArea().x, before.x, 1e-6);
        VERIFY_NEAR(rig.pane(0).visibleArea().width, before.width, 1e-6);
        QVERIFY(rig.viewer.scene().patches);

        rig.slides.id = "another";
        rig.viewer.setCase(rig.slides);
        QVERIFY(!rig.viewer.scene().patches);
        QCOMPARE_GT(rig.pane(0).visibleArea().width, 4000);
    }

    void coarseTilesStandInWhileTheFileIsSlow() {
        QSemaphore gate;
        Rig rig;
        const auto slow = Rig::slideOf(4000, Rig::pink);
        slow->beforeRead = [&](int level, const QRect&) {
            if (level == 0) {
                gate.acquire();
                gate.release();
            }
        };
        const QSemaphoreReleaser opensAtTheEnd(gate);
        rig.viewer.setCase({"slow", {test::caseSlide("H&E", slow, 0.5, Alignment(0.5))}});
        QVERIFY(!rig.picture().isNull());
        rig.press(Qt::Key_5);
        QCOMPARE(rig.viewer.grab().toImage().pixelColor(rig.middle(0)), Rig::pink);
        QVERIFY(rig.viewer.isLoading());
        gate.release();
        QTRY_VERIFY(!rig.viewer.isLoading());
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::NavigationTest)
#include "navigation_test.moc"
