#include "tests/ui/viewer/two_stains.h"
#include "ui/viewer/pane_notes.h"
#include "viz/view/shapes.h"

#include <QSignalSpy>

namespace stainscope {

class EditingTest : public QObject {
    Q_OBJECT

    using Rig = test::TwoStains;

private Q_SLOTS:
    void regionsAreDrawnInTheSlidesOwnPixels() {
        Rig rig;
        const auto& regions = rig.slides.slides[1].edits.regions;
        const QPoint from = rig.middle(1);
        const QPoint to = from + QPoint(80, 40);
        rig.action("tissueOutTool").trigger();
        QVERIFY(rig.viewer.scene().showsTissueMask);
        rig.press(Qt::Key_R);
        rig.drag({from, to});
        QCOMPARE(regions.size(), 1U);
        QVERIFY(!regions[0].isTissue);
        QCOMPARE(onScreen(regions[0].outline, rig.pane(1)).boundingRect().toRect(),
                 QRectF(from, to).toRect());

        rig.click(from + QPoint(10, 10), Qt::AltModifier);
        QVERIFY(regions.empty());
        QCOMPARE(rig.undoTexts, QStringList({"Draw tissue out on CD3", "Remove region from CD3"}));
    }

    void polygonsAreTracedOrClicked() {
        Rig rig;
        const auto& regions = rig.slides.slides[0].edits.regions;
        const QPoint at = rig.middle(0);
        const QList corners{at, at + QPoint(90, 0), at + QPoint(90, 70), at + QPoint(20, 90)};
        rig.action("tissueInTool").trigger();
        rig.drag(corners);
        for (const QPoint corner : corners)
            rig.click(corner);
        QCOMPARE(regions.size(), 1U);
        rig.press(Qt::Key_Return);
        QCOMPARE(regions.size(), 2U);
        QCOMPARE(regions[0], regions[1]);
        QVERIFY(regions[0].isTissue);
    }

    void slipsDrawNothing() {
        Rig rig;
        rig.action("tissueOutTool").trigger();
        rig.click(rig.middle(0));
        rig.click(rig.middle(0) + QPoint(50, 0));
        rig.press(Qt::Key_Escape);
        QVERIFY(rig.action("tissueOutTool").isChecked());
        rig.press(Qt::Key_O);
        rig.click(rig.middle(0));

        const Camera before = rig.camera(0);
        QTest::keyPress(&rig.viewer, Qt::Key_Space);
        rig.drag({rig.middle(0), rig.middle(0) + QPoint(50, 50)});
        QTest::keyRelease(&rig.viewer, Qt::Key_Space);
        QCOMPARE_NE(rig.camera(0), before);
        QVERIFY(rig.undoTexts.isEmpty());
        rig.press(Qt::Key_Escape);
        QVERIFY(rig.action("moveTool").isChecked());
    }

    void whatIfTakesTheSameTissueInEveryTrustedStain() {
        Rig rig;
        std::vector<std::size_t> nodes;
        connect(&rig.viewer, &CaseViewer::whatIfRegionDrawn,
                [&](std::size_t, const std::vector<std::size_t>& drawn) { nodes = drawn; });
        const auto at = [&](SlidePoint point) {
            return toQPoint(rig.pane(0).toScreen(point)).toPoint();
        };
        rig.viewer.startWhatIfRegion();
        rig.press(Qt::Key_R);
        rig.drag({at({400, 800}), at({1200, 1200})});
        QCOMPARE(nodes, std::vector<std::size_t>({21, 22, 177, 187}));

        rig.slides.slides[1].slide.reset();
        rig.viewer.setCase(rig.slides);
        rig.drag({at({400, 800}), at({1200, 1200})});
        QCOMPARE(nodes, std::vector<std::size_t>({21, 22}));
    }

    void landmarksArePairedCorrectedAndRemoved() {
        Rig rig;
        auto& landmarks = rig.slides.slides[1].edits.landmarks;
        const QPoint fixed = rig.middle(0) + QPoint(50, 20);
        const QPoint moving = rig.middle(1) + QPoint(70, -30);
        rig.press(Qt::Key_Period);
        rig.click(rig.middle(1));
        QVERIFY(landmarks.empty());
        rig.click(fixed);
        rig.click(fixed + QPoint(2, 2));
        rig.click(moving);
        QCOMPARE(landmarks["H&E"],
                 std::vector({LandmarkPair{rig.under(0, fixed), rig.under(1, moving)}}));
        rig.click(moving, Qt::AltModifier);
        QVERIFY(landmarks.empty());
        QCOMPARE(rig.undoTexts.size(), 3);
    }

    void theLastAlignmentStaysWhileAnEditIsWorkedIn() {
        Rig rig;
        const SlidePoint before = rig.under(1, rig.middle(1) + QPoint(90, 20));
        rig.slides.slides[1].aligned = false;
        rig.slides.slides[1].alignment = Alignment(1);
        rig.viewer.setCase(rig.slides);
        VERIFY_NEAR(distance(rig.under(1, rig.middle(1) + QPoint(90, 20)), before), 0, 1e-6);
    }

    void aSlideWithoutScaleHasNoBarAndAsksForOne() {
        Rig rig;
        const QPoint bar = rig.pane(1).frame.bottomLeft().toPoint() + QPoint(20, -15);
        QCOMPARE(rig.picture().pixelColor(bar), QColor(Qt::black));
        rig.slides.slides[1].mpp.reset();
        rig.viewer.setCase(rig.slides);
        QCOMPARE_NE(rig.picture().pixelColor(bar), QColor(Qt::black));

        QSignalSpy wishes(&rig.viewer, &CaseViewer::mppRequested);
        rig.click(rig.pane(1).frame.topLeft().toPoint() + QPoint(90, -10));
        QCOMPARE(wishes.size(), 1);
        QVERIFY(!rig.action("objective10").isEnabled());
    }

    void captionsSayWhatIsWrong() {
        Rig rig;
        rig.slides.slides[0].mppSource = "set by you";
        rig.slides.slides[1].slide.reset();
        rig.slides.slides[1].problem = "cd3.svs is truncated.";
        rig.viewer.setCase(rig.slides);
        QVERIFY(!rig.picture().isNull());
        const Scene scene = rig.viewer.scene();
        const PaneNotes notes = paneNotes(scene, scene.panes[0], 3);
        QCOMPARE(notes.warning, "3 damaged tiles");
        QVERIFY(notes.details.contains("0.5 µm/px (set by you)"));
        QCOMPARE(paneNotes(scene, scene.panes[1], 0).absence, "cd3.svs is truncated.");
        QVERIFY(rig.viewer.accessibleDescription().contains("truncated"));
    }

    void noCaseTakesNoHarmFromInput() {
        Rig rig;
        rig.viewer.setCase({});
        for (const Qt::Key key : {Qt::Key_Left, Qt::Key_1, Qt::Key_C, Qt::Key_X, Qt::Key_Return})
            rig.press(key);
        rig.drag({{100, 100}, {200, 200}});
        rig.viewer.centreOnNode(3);
        QVERIFY(rig.viewer.paneGeometries().empty());
        QVERIFY(!rig.picture().isNull());
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::EditingTest)
#include "editing_test.moc"
