#include "core/cohort/pseudonyms.h"
#include "tests/support/export_search.h"
#include "tests/support/people_work.h"
#include "tests/ui/window/test_window.h"
#include "ui/annotations/annotation_set.h"
#include "ui/document/reading_desk.h"
#include "ui/export/tray_window.h"
#include "ui/review/case_page.h"
#include "viz/charts/chart_view.h"

#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>

namespace stainscope {

namespace fs = std::filesystem;
using test::TestWindow;

class ExportsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    Project project_;
    static constexpr auto id = "Qzpatient77";

    static void trigger(const TestWindow& ui, const char* name) {
        ui.find<QAction>(name)->trigger();
    }

    static QFileDialog* fileDialog(const TestWindow& ui) {
        QFileDialog* dialog = nullptr;
        const bool isShown = TestWindow::waitFor([&] {
            dialog = ui.find<QFileDialog>();
            return dialog && dialog->isVisible();
        });
        return isShown ? dialog : nullptr;
    }

    /// Answers the open file dialog, and gives the name that it suggested.
    static QString choose(const TestWindow& ui, const fs::path& path) {
        QFileDialog* dialog = fileDialog(ui);
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        QString suggested = name->text();
        name->setText(toQString(path));
        static_cast<QDialog*>(dialog)->accept();
        const bool isDone =
            ui.settle() && TestWindow::waitFor([&] { return ui.jobs.jobs().empty(); });
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        return isDone ? suggested : QString();
    }

private Q_SLOTS:
    void initTestCase() {
        nn::Settings settings;
        settings.width = 8;
        test::makePhantomProject(folder_.path(),
                                 {.stains = {"H&E", "CD20"}, .sideMicrons = 900, .mpp = 2}, 2, 0.5,
                                 settings, 1);
        project_ =
            updateProject(folder_.path(), [](Project& project) { project.cases[0].id = id; });
        Analyser(project_, "tiny", {}).analyse(id);
        test::annotate(project_, id, "Tumor", {100, 100, 200, 200}, id, id);
        test::read(project_, id, "Colleague", "Secondopinion");
    }

    void aReportNamesThePatientOnlyWhenAsked() {
        TestWindow ui;
        QVERIFY(ui.open(folder_.path()));
        const QString pseudonym = Anonymiser(project_).caseName(id).c_str();
        trigger(ui, "exportCaseReport");
        QCOMPARE(choose(ui, ui.home / "a.pdf"), pseudonym + "-report.pdf");
        for (const QString& word : {pseudonym, QString("Toppatches"), QString("Meanedgeattention")})
            QVERIFY2(test::holds(ui.home / "a.pdf", word), qPrintable(word));
        QVERIFY(!test::holds(ui.home / "a.pdf", id));

        trigger(ui, "exportRealIds");
        trigger(ui, "exportCohortReport");
        choose(ui, ui.home / "b.pdf");
        QVERIFY(test::holds(ui.home / "b.pdf", id));
        ui.document.open(project_);
        QVERIFY(!ui.find<QAction>("exportRealIds")->isChecked());
        QVERIFY(ui.settle());

        ui.document.showCase("p2");
        trigger(ui, "lookUpPseudonym");
        QTRY_VERIFY(QApplication::activeModalWidget());
        auto* search = QApplication::activeModalWidget()->findChild<QLineEdit*>();
        QTest::keyClicks(search, pseudonym.toLower());
        QTest::keyClick(search, Qt::Key_Return);
        QCOMPARE(ui.document.caseId(), id);
    }

    void theViewIsDrawnAtTheChosenResolution() {
        TestWindow ui;
        QVERIFY(ui.open(folder_.path()));
        for (const int dpi : {50, 100}) {
            trigger(ui, "exportFigure");
            fileDialog(ui)->findChild<QSpinBox*>("dpi")->setValue(dpi);
            choose(ui, ui.home / std::format("{}.tif", dpi));
        }
        const QImage fine(toQString(ui.home / "100.tif"));
        QCOMPARE(qRound(fine.dotsPerMeterX() * 0.0254), 100);
        QCOMPARE_LE(std::abs(fine.width() - 2 * QImage(toQString(ui.home / "50.tif")).width()), 1);
        trigger(ui, "copyFigure");
        QVERIFY(ui.settle());
        QCOMPARE(QApplication::clipboard()->image().size(), fine.size());
    }

    void theTrayCollectsOrdersAndWithholdsPanels() {
        TestWindow ui;
        QVERIFY(ui.open(folder_.path()));
        trigger(ui, "collectFigure");
        auto* chart = new ChartView(&ui.window);
        chart->setChart(BarChart{.title = QString("Of ") + id, .bars = {{"Bar", 1, Qt::red}}});
        QContextMenuEvent click(QContextMenuEvent::Keyboard, {}, {});
        QCoreApplication::sendEvent(chart, &click);
        chart->findChild<QMenu*>()->actions().last()->trigger();
        chart->findChild<QMenu*>()->close();
        trigger(ui, "exportRealIds");
        trigger(ui, "collectFigure");
        trigger(ui, "exportRealIds");

        trigger(ui, "showFigureTray");
        auto* tray = ui.find<TrayWindow>();
        auto* list = tray->findChild<QListWidget*>();
        QVERIFY(list->item(2)->text().contains("real IDs"));
        tray->findChild<QPushButton*>("panelDown")->click();
        QVERIFY(list->item(0)->text().startsWith("A   chart"));
        tray->findChild<QSpinBox*>("millimetres")->setValue(127);
        auto* preview = tray->findChild<QLabel*>("preview");
        QVERIFY(TestWindow::waitFor([&] { return preview->pixmap().width() == 5 * 96; }));

        tray->findChild<QAction*>("saveCharts")->trigger();
        choose(ui, ui.home / "panels.svg");
        QVERIFY(test::holds(ui.home / "panels.svg", "Predicted"));
        QVERIFY(test::holds(ui.home / "panels.svg", "PS-"));
        QVERIFY(!test::holds(ui.home / "panels.svg", id));

        tray->findChild<QPushButton*>("removePanel")->click();
        QCOMPARE(list->count(), 2);
        ui.document.desk().setBlind(true);
        QTRY_VERIFY(ui.find<FigureTray>()->figures().empty());
    }

    void aBlindReadersReportTellsNothing() {
        TestWindow ui;
        QVERIFY(ui.open(folder_.path()));
        ui.document.desk().setBlind(true);
        QVERIFY(ui.settle() && ui.document.isHidden(id));
        trigger(ui, "exportCaseReport");
        choose(ui, ui.home / "blind.pdf");
        QVERIFY(test::holds(ui.home / "blind.pdf", "Alignedstains"));
        QVERIFY(!test::holds(ui.home / "blind.pdf", "verdict"));
        QVERIFY(!test::holds(ui.home / "blind.pdf", "Secondopinion"));
    }

    void aBundleOpensItsCaseAtAColleagues() {
        TestWindow ui;
        QVERIFY(ui.open(folder_.path()));
        trigger(ui, "exportBundle");
        choose(ui, ui.home / "case.zip");

        Project theirs = project_;
        theirs.folder = ui.home / "theirs";
        std::ranges::reverse(theirs.cases);
        theirs.cases[1].id = "<b>theirs</b>";
        saveNewProject(theirs);
        QVERIFY(ui.open(theirs.folder));
        trigger(ui, "importBundle");
        choose(ui, ui.home / "case.zip");
        QCOMPARE(ui.document.caseId(), "<b>theirs</b>");
        QCOMPARE(ui.find<QMessageBox>()->textFormat(), Qt::PlainText);
        QTRY_COMPARE(ui.find<CasePage>()->annotations().all().size(), 1);
        QTRY_COMPARE(ui.document.desk().readings("<b>theirs</b>").size(), 1);
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::ExportsTest)
#include "exports_test.moc"
