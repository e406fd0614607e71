#include "core/io/files.h"
#include "tests/support/checks.h"
#include "tests/support/trained_project.h"
#include "ui/charts/case_charts.h"
#include "ui/charts/layer_box.h"
#include "ui/cohort/cohort_view.h"
#include "ui/document/document.h"
#include "viz/charts/chart_view.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>

#include <algorithm>

namespace stainscope {

class ExplanationChartsTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 120'000;

    test::ScratchFolder scratch_;
    Project project_ = test::trainedProject(scratch_.path());
    JobQueue jobs_;
    Document document_{jobs_};

    static ChartView& firstChart(const QWidget& widget) { return *widget.findChild<ChartView*>(); }
    static QString status(const QWidget& widget) {
        return widget.findChild<QLabel*>("status")->text();
    }
    static void click(ChartView& view, const ChartTarget& target) {
        QTest::mouseClick(&view, Qt::LeftButton, {}, target.area.center().toPoint());
    }

private Q_SLOTS:
    void initTestCase() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        Analyser(project_, "m", {}).analyse("p1");
    }

    void init() {
        document_.open(project_, "p1", "m");
        QTRY_VERIFY_WITH_TIMEOUT(document_.analysis() && jobs_.jobs().empty(), patience);
    }

    void barsFollowTheLayerAndLeadToTheirStain() {
        CaseCharts charts(document_);
        charts.show();
        const auto analysis = document_.analysis();
        const Explanation& explanation = analysis->explanation;
        document_.setLayer(2);
        ChartView& view = firstChart(charts);
        QCOMPARE(std::get<BarChart>(view.chart()).bars[0].value,
                 double{explanation.layers[2].stainAttention[0]});

        charts.findChild<LayerBox*>()->setCurrentIndex(1);
        QCOMPARE(document_.layer(), 0);
        click(view, view.targets()[1]);
        QCOMPARE(explanation.nodeStain.at(document_.selectedNode().value()), 1);

        document_.showCase({});
        QVERIFY(!view.isVisible());
    }

    void aCellHighlightsItsEdgesUntilClickedAgain() {
        CaseCharts charts(document_);
        charts.show();
        charts.findChild<QComboBox*>("topic")->setCurrentText("Interaction");
        ChartView& view = firstChart(charts);
        click(view, view.targets()[2]);
        QVERIFY(document_.highlightedStains() == (StainPair{0, 1}));
        QCOMPARE(std::get<MatrixChart>(view.chart()).marked.size(), 2);
        click(view, view.targets()[1]);
        QVERIFY(!document_.highlightedStains());
    }

    void chartsAreSavedAndCopied() {
        CaseCharts charts(document_);
        charts.show();
        charts.findChild<QAction*>("copyCharts")->trigger();
        QCOMPARE_GT(QApplication::clipboard()->image().width(), 1000);

        charts.findChild<QAction*>("saveCharts")->trigger();
        auto* dialog = charts.findChild<QFileDialog*>();
        dialog->selectFile(toQString(scratch_ / "charts.pdf"));
        static_cast<QDialog*>(dialog)->accept();
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(scratch_ / "charts.pdf"), patience);
        QVERIFY(readFile(scratch_ / "charts.pdf").starts_with("%PDF"));
    }

    void aPointOfTheCohortOpensItsCase() {
        CohortView cohort(document_);
        cohort.show();
        QTRY_VERIFY_WITH_TIMEOUT(status(cohort).contains("no fold held them out: 8"), patience);
        cohort.findChild<QComboBox*>("folds")->setCurrentIndex(1);
        QTRY_VERIFY_WITH_TIMEOUT(status(cohort).startsWith("Cases: 10"), patience);
        QTRY_COMPARE(cohort.findChildren<ChartView*>().size(), 4);

        ChartView& view = firstChart(cohort);
        QCOMPARE(std::get<BoxChart>(view.chart()).markedId, "p1");
        click(view, *std::ranges::find_if(
                        view.targets(), [](const auto& target) { return target.hit.id == "p6"; }));
        QCOMPARE(document_.caseId(), "p6");
        QCOMPARE(std::get<BoxChart>(view.chart()).markedId, "p6");
    }

    void theCohortCanBeCancelledAndRefreshed() {
        CohortView cohort(document_);
        cohort.show();
        auto* button = cohort.findChild<QPushButton*>();
        QCOMPARE(button->text(), "Cancel");
        button->click();
        QTRY_VERIFY_WITH_TIMEOUT(status(cohort).startsWith("Cancelled"), patience);
        button->click();
        QTRY_VERIFY_WITH_TIMEOUT(status(cohort).startsWith("Cases: 2"), patience);
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::ExplanationChartsTest)
#include "explanation_charts_test.moc"
