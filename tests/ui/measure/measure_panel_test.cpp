#include "tests/support/checks.h"
#include "tests/ui/window/test_window.h"
#include "ui/annotations/annotation_set.h"
#include "ui/document/reading_desk.h"
#include "ui/measure/dab_card.h"
#include "ui/measure/dab_section.h"
#include "ui/measure/focus_section.h"
#include "viz/charts/chart_view.h"
#include "viz/measure/stain_view.h"

#include <QAction>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QTreeWidget>

using namespace stainscope;
using namespace stainscope::test;

namespace {

struct MeasuringWindow : TestWindow {
    [[nodiscard]] bool run(const char* command) const {
        find<QAction>(command)->trigger();
        return settle();
    }
    [[nodiscard]] bool press(const char* button) const {
        find<QPushButton>(button)->click();
        return settle();
    }
    [[nodiscard]] AnnotationSet& annotations() const { return *find<AnnotationSet>(); }
    [[nodiscard]] const FocusScore& score() const { return find<FocusSection>()->score().value(); }
};

} // namespace

class MeasurePanelTest : public QObject {
    Q_OBJECT

    ScratchFolder folder_;
    Project project_;

private Q_SLOTS:
    void initTestCase() {
        nn::Settings settings = nn::presetSettings("bioxcpath", "default");
        settings.width = 8;
        project_ = makePhantomProject(
            folder_.path(), {.positive = true, .stains = {"H&E", "CD20"}, .sideMicrons = 1300}, 2,
            0.5, settings, 1);
        (void)Analyser(project_, "tiny", {}).analyse("p1");
    }

    void figuresFollowThresholdAndSelection() {
        const MeasuringWindow ui;
        QVERIFY(ui.open(project_.folder));
        const auto* section = ui.find<DabSection>();
        QVERIFY(section->results().empty());
        QVERIFY(ui.run("measureDab"));
        QCOMPARE(section->results().size(), 1U);
        const auto* card = ui.find<DabCard>("CD20");
        const auto share = [&] { return card->findChild<QLabel*>("areaShare")->text(); };
        const auto expected = [&](double threshold) {
            return QString::number(100 * section->results()[0].at(threshold).areaShare, 'f', 1) +
                   '%';
        };
        QCOMPARE(share(), expected(0.2));

        card->findChild<QSlider*>()->setValue(45);
        QCOMPARE(share(), expected(0.45));
        QVERIFY(expected(0.45) != expected(0.2));
        QVERIFY(ui.settle());
        QCOMPARE(ui.find<CaseViewer>()->scene().stainView->caption(1), "DAB ≥ 0.45");
        QCOMPARE(loadDabThresholds(project_).of("CD20"), 0.45);

        const Annotation square{.slide = ui.document.slides().slides[0].fingerprint,
                                .roi = Roi::inBox(Roi::Kind::Rectangle, {500, 500, 300, 300})};
        ui.annotations().apply({.put = {square}}, {});
        ui.annotations().select({square.id});
        QVERIFY(ui.settle());
        VERIFY_NEAR(section->results().at(0).at(0.45).tissueArea, 0.09, 0.008);
        ui.annotations().apply({.removed = {square.id}}, {});
        QVERIFY(ui.settle());
        QCOMPARE_GT(section->results().at(0).at(0.45).tissueArea, 0.5);
    }

    void viewOutlastsTheCase() {
        MeasuringWindow ui;
        QVERIFY(ui.open(project_.folder));
        QVERIFY(ui.run("nextStainView"));
        ui.document.showCase("p2");
        QVERIFY(ui.settle());
        QCOMPARE(ui.find<CaseViewer>()->scene().stainView->kind(), StainView::Kind::Haematoxylin);
        QVERIFY(ui.run("showOwnColours"));
        QVERIFY(!ui.find<CaseViewer>()->scene().stainView);
    }

    void clickOnAPointShowsItsPatch() {
        MeasuringWindow ui;
        QVERIFY(ui.open(project_.folder));
        QVERIFY(ui.run("measureDab"));
        auto* chart = ui.find<ChartView>("attentionAgainstDab");
        QVERIFY(chart->isVisible());
        const ChartTarget target =
            std::ranges::max(chart->targets(), {}, [](const auto& one) { return one.area.x(); });
        const double attention =
            std::get<ScatterChart>(chart->chart()).groups[0].points[target.hit.index].y();
        QTest::mouseClick(chart, Qt::LeftButton, {}, target.area.center().toPoint());
        const std::size_t node = ui.document.selectedNode().value();
        QCOMPARE(ui.document.analysis()->explanation.attention[node], attention);
        QCOMPARE(ui.document.analysis()->patches.placeOf(node).slide, 1U);
        QVERIFY(chart->isVisible());

        ui.document.showCase("p2");
        QVERIFY(ui.settle());
        QVERIFY(!chart->isVisible());
    }

    void blindReadingHidesThePlotButNotTheFigures() {
        (void)Analyser(project_, "tiny", {}).analyse("p2");
        MeasuringWindow ui;
        ui.find<QAction>("readBlind")->trigger();
        QVERIFY(ui.open(project_.folder));
        ui.document.showCase("p2");
        QVERIFY(ui.settle());
        QVERIFY(ui.run("measureDab"));
        QCOMPARE(ui.find<DabSection>()->results().size(), 1U);
        const auto* chart = ui.find<ChartView>("attentionAgainstDab");
        QVERIFY(!chart->isVisible());
        QVERIFY(std::get<ScatterChart>(chart->chart()).groups.empty());

        ui.document.desk().setBlind(false);
        QVERIFY(ui.settle());
        QVERIFY(ui.run("measureDab"));
        QVERIFY(chart->isVisible());
    }

    void scoreFollowsEditsAndUndo() {
        MeasuringWindow ui;
        QVERIFY(ui.open(project_.folder));
        QVERIFY(ui.run("proposeGlandAndFoci"));
        const int proposed = ui.score().focusCount;
        QCOMPARE_GE(proposed, 1);
        QVERIFY(ui.score().isOnlyProposed);
        QVERIFY(ui.find<QLabel>("focusWarnings")->text().contains("little gland"));

        auto* rows = ui.find<QTreeWidget>("foci");
        rows->setCurrentItem(rows->topLevelItem(0));
        Annotation shrunk = *ui.annotations().current();
        QVERIFY(ui.press("removeFocus"));
        QCOMPARE(ui.score().focusCount, proposed - 1);
        ui.document.undoStack().undo();
        QVERIFY(ui.settle());
        QCOMPARE(ui.score().focusCount, proposed);

        const auto [x, y] = shrunk.roi.bounds().centre();
        shrunk.roi = Roi::inBox(Roi::Kind::Rectangle, {x, y, 25, 25});
        shrunk.isProposed = false;
        ui.annotations().apply({.put = {shrunk}}, {});
        ui.annotations().select({shrunk.id});
        QVERIFY(ui.settle());
        QCOMPARE(ui.score().focusCount, proposed - 1);
        QVERIFY(ui.press("countFocus"));
        QCOMPARE(ui.score().focusCount, proposed);

        QVERIFY(ui.press("proposeFoci"));
        QVERIFY(ui.press("keepOutlines"));
        QCOMPARE(*ui.annotations().find(shrunk.id), shrunk);
        QCOMPARE(ui.score().focusCount, proposed);
        QVERIFY(ui.press("confirmFoci"));
        QVERIFY(std::ranges::none_of(ui.annotations().all(), &Annotation::isProposed));

        const MeasuringWindow later;
        QVERIFY(later.open(project_.folder));
        QVERIFY(later.run("showFocusScore"));
        QCOMPARE(later.score().score, ui.score().score);
    }
};

QTEST_MAIN(MeasurePanelTest)
#include "measure_panel_test.moc"
