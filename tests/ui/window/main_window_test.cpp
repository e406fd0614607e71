#include "tests/support/checks.h"
#include "tests/ui/window/test_window.h"
#include "ui/cohort/cohort_view.h"
#include "ui/project/mpp_dialog.h"
#include "ui/project/project_dialog.h"
#include "ui/review/patch_inspector.h"
#include "ui/review/what_if_panel.h"
#include "ui/review/worklist.h"
#include "ui/window/screenshot.h"

#include <QFileDialog>
#include <QImageReader>
#include <QMessageBox>
#include <QMimeData>
#include <QProgressDialog>
#include <QScopeGuard>
#include <QStatusBar>

#include <latch>

namespace stainscope {

using test::TestWindow;

class MainWindowTest : public QObject {
    Q_OBJECT

    test::ScratchFolder project_;

    static void press(const QWidget* dialog, QDialogButtonBox::ButtonRole role) {
        auto* box = dialog->findChild<QDialogButtonBox*>();
        for (QAbstractButton* button : box->buttons()) {
            if (box->buttonRole(button) == role)
                button->click();
        }
    }

    static bool openAnalysed(const TestWindow& ui, const std::filesystem::path& folder) {
        if (!ui.open(folder))
            return false;
        ui.find<QAction>("runCase")->trigger();
        return ui.settle() && ui.document.analysis();
    }

    /// Keeps analyses waiting until the result is dropped.
    static auto holdInference(TestWindow& ui) {
        const auto gate = std::make_shared<std::latch>(1);
        ui.jobs.start(
            Lane::Inference, {}, &ui.window, [gate](const Progress&) { gate->wait(); }, [] {});
        return qScopeGuard([gate] { gate->count_down(); });
    }

    static void writePicture(const std::filesystem::path& path) {
        QImage picture(300, 300, QImage::Format_RGB32);
        picture.fill(QColor(200, 120, 180));
        picture.save(toQString(path));
    }

private Q_SLOTS:
    void initTestCase() {
        test::makePhantomProject(project_.path(),
                                 {.stains = {"H&E", "CD20"}, .sideMicrons = 900, .mpp = 2}, 2, 0.6,
                                 {.width = 16}, 2);
    }

    void openRunCancelRunClickAndExport() {
        TestWindow ui;
        QVERIFY(ui.open(project_.path()));
        QCOMPARE(ui.document.caseId(), "p1");
        QVERIFY(ui.document.slides().isPrepared());
        QCOMPARE(ui.find<CaseViewer>()->paneGeometries().size(), 2U);

        // The case is so small that it would be done before Cancel, were its lane free.
        {
            const auto held = holdInference(ui);
            QTest::mouseClick(ui.find<QPushButton>("run"), Qt::LeftButton);
            QCOMPARE(ui.window.runner().state("p1"), AnalysisRunner::State::Waiting);
            QTest::mouseClick(ui.window.statusBar()->findChild<QToolButton*>("cancelJob"),
                              Qt::LeftButton);
        }
        QVERIFY(ui.settle());
        QVERIFY(!ui.document.analysis());
        QCOMPARE(ui.find<QPushButton>("run")->text(), "Run");

        QTest::mouseClick(ui.find<QPushButton>("run"), Qt::LeftButton);
        QVERIFY(ui.settle());
        QCOMPARE(ui.window.runner().failure("p1"), QString());
        QVERIFY(ui.find<CaseViewer>()->scene().heatmap);
        QVERIFY(ui.find<QLabel>("verdict")->text().startsWith(
            QString::fromStdString(ui.document.verdicts().at("p1").predictedClass)));

        const std::size_t node = ui.document.analysis()->patches.firstNode(1) + 2;
        ui.clickPatch(node);
        QCOMPARE(ui.document.selectedNode(), node);
        QVERIFY(ui.find<QLabel>("patchTitle")->isVisible());

        ui.find<QAction>("exportFigure")->trigger();
        auto* dialog = ui.find<QFileDialog>();
        QTRY_VERIFY(dialog->isVisible());
        QCOMPARE(QFileInfo(dialog->selectedFiles().at(0)).fileName(), "figure.png");
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(ui.home / "view.svg"));
        static_cast<QDialog*>(dialog)->accept();
        QVERIFY(ui.settle());
        const std::string figure = readFile(ui.home / "view.svg");
        QVERIFY(figure.contains(">CD20"));
        QVERIFY(figure.contains("Synthetic"));
        QVERIFY(!figure.contains(">p1") && !figure.contains("p1_"));
    }

    void galleryNeighboursAndSimilarPatchesLeadToTheTissue() {
        TestWindow ui;
        QVERIFY(openAnalysed(ui, project_.path()));
        const auto& attention = ui.document.analysis()->explanation.attention;
        ui.find<QAction>("nextPatch")->trigger();
        const std::size_t best = ui.document.selectedNode().value();
        QVERIFY(
            std::ranges::none_of(attention, [&](float each) { return each > attention[best]; }));

        ui.find<QPushButton>("findSimilar")->click();
        QVERIFY(ui.settle());
        for (PatchStrip* strip : ui.find<PatchInspector>()->findChildren<PatchStrip*>()) {
            QVERIFY2(strip->accessibleName().contains("nucle", Qt::CaseInsensitive) ||
                         (strip->count() > 0 && !strip->isLoading()),
                     qPrintable(strip->accessibleName()));
        }
        auto strips = ui.find<PatchInspector>()->findChildren<PatchStrip*>();
        PatchStrip* similar =
            *std::ranges::find(strips, "Similar patches", &QWidget::accessibleName);
        QTest::mouseClick(similar->viewport(), Qt::LeftButton, {},
                          similar->visualItemRect(similar->item(0)).center());
        QTRY_VERIFY(ui.document.selectedNode() != best);
        QVERIFY(similar->count() > 0);
    }

    void whatIfLeavesOutAStain() {
        TestWindow ui;
        QVERIFY(openAnalysed(ui, project_.path()));
        const auto stains = ui.find<WhatIfPanel>()->findChildren<QCheckBox*>();
        stains.at(0)->click();
        QVERIFY(ui.settle());
        const QString count = QString::number(ui.document.analysis()->patches.firstNode(1));
        QVERIFY(ui.find<QLabel>("whatIfDetail")->text().startsWith("Without " + count + " of"));
        stains.at(1)->click();
        QVERIFY(ui.find<QLabel>("whatIfDetail")->text().contains("no tissue"));
    }

    void anEditIsSavedDropsTheAnalysisAndCanBeUndoneFromAnotherCase() {
        TestWindow ui;
        QVERIFY(openAnalysed(ui, project_.path()));
        const std::string slide = ui.document.slides().slides[0].fingerprint;
        ui.document.editSlide(0, {.mpp = 2.2}, "Scale");
        QVERIFY(!ui.document.analysis());
        QVERIFY(ui.settle());
        QCOMPARE(loadSlideEdits(ui.document.project(), slide).mpp, 2.2);
        QCOMPARE(ui.document.slides().slides[0].mpp, 2.2);
        QVERIFY(!ui.document.analysis());
        QVERIFY(!ui.document.verdicts().contains("p1"));

        ui.find<QAction>("nextCase")->trigger();
        QCOMPARE(ui.document.caseId(), "p2");
        ui.document.undoStack().undo();
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.caseId(), "p1");
        QCOMPARE(loadSlideEdits(ui.document.project(), slide), SlideEdits());
    }

    void aCaseWithOnlyAPredictionIsExplainedWhenShown() {
        Analyser(loadProject(project_.path()), "tiny", {}).predict("p2");
        TestWindow ui;
        QVERIFY(ui.open(project_.path()));
        ui.document.showCase("p2");
        QVERIFY(ui.settle());
        QVERIFY(ui.document.analysis());
    }

    void runAllFillsTheWorklistAndSearchingKeepsTheCase() {
        std::filesystem::remove_all(project_ / "cache");
        TestWindow ui;
        QVERIFY(ui.open(project_.path()));
        QVERIFY(ui.document.verdicts().empty());
        ui.find<QAction>("runAll")->trigger();
        QVERIFY(ui.settle());
        const auto* rows = ui.find<QTreeView>("worklistCases")->model();
        QVERIFY(rows->index(1, 2).data().toString().endsWith('%'));

        auto* search = ui.find<Worklist>()->findChild<QLineEdit*>();
        QTest::keyClicks(search, "p2");
        QCOMPARE(rows->rowCount(), 1);
        QCOMPARE(ui.document.caseId(), "p1");
        QTest::keyClick(search, Qt::Key_Return);
        QCOMPARE(ui.document.caseId(), "p2");
    }

    void cancellingOneCaseLeavesTheRestAndAChangeStopsAll() {
        TestWindow ui;
        QVERIFY(ui.open(project_.path()));
        const auto held = holdInference(ui);
        AnalysisRunner& runner = ui.window.runner();
        runner.runAll();
        const Job* job = ui.jobs.jobs().back();
        runner.cancel("p1");
        QCOMPARE(runner.state("p1"), AnalysisRunner::State::Idle);
        QCOMPARE(runner.state("p2"), AnalysisRunner::State::Waiting);
        QVERIFY(!job->isCancelled());
        ui.document.setRuntime({});
        QVERIFY(job->isCancelled());
    }

    void savingAsStopsWorkTakesNoEditsAndKeepsTheModel() {
        const test::ScratchFolder original;
        const test::ScratchFolder copy;
        const Project project = copyProject(loadProject(project_.path()), original.path(), {});
        std::filesystem::copy(modelPath(project, "tiny"), modelPath(project, "zeta"));
        TestWindow ui;
        QVERIFY(ui.open(original.path()));
        ui.document.chooseModel("zeta");
        QVERIFY(ui.settle());
        {
            const auto held = holdInference(ui);
            const Job* running = ui.jobs.jobs().back();
            ui.window.opener().askToSaveAs();
            auto* dialog = ui.find<QFileDialog>();
            QTRY_VERIFY(dialog->isVisible());
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(copy.path()));
            static_cast<QDialog*>(dialog)->accept();
            press(ui.find<QMessageBox>(), QDialogButtonBox::AcceptRole);
            QTRY_VERIFY(qobject_cast<QProgressDialog*>(QApplication::activeModalWidget()));
            QVERIFY(running->isCancelled());
            QVERIFY(std::filesystem::is_empty(copy.path()));
        }
        QVERIFY(ui.settle());
        QTRY_VERIFY(!QApplication::activeModalWidget());
        QCOMPARE(ui.document.project().folder, copy.path());
        QCOMPARE(ui.document.modelName(), "zeta");

        ui.document.editSlide(0, {.mpp = 2.2}, "Scale");
        ui.document.changeProject([](Project& changed) { changed.cases.front().id = "renamed"; });
        QVERIFY(ui.settle());
        QVERIFY(!ui.document.undoStack().canUndo());
    }

    void theCohortPageExportsItsCharts() {
        TestWindow ui;
        QVERIFY(ui.open(project_.path()));
        ui.find<QAction>("showCohort")->trigger();
        QVERIFY(ui.settle());
        // Whether or not these unlabelled cases give a chart.
        ui.find<CohortView>()->findChild<QAction*>("saveCharts")->setEnabled(true);
        ui.find<QAction>("exportFigure")->trigger();
        QVERIFY(ui.find<CohortView>()->findChild<QFileDialog*>());
    }

    void badInputIsNamedAndTheProjectStaysOpen() {
        TestWindow ui;
        QVERIFY(ui.open(project_.path()));
        QVERIFY(ui.open(ui.home / "absent.svs"));
        QVERIFY(ui.find<QLabel>("message")->isVisible());
        QVERIFY(ui.find<QLabel>("message")->text().contains("absent.svs"));
        QCOMPARE(ui.document.caseId(), "p1");
    }

    void aDroppedFolderAsksForScaleAndLicenceBeforeAnyAnalysis() {
        TestWindow ui;
        const test::ScratchFolder slides;
        writePicture(slides / "a_HE.png");
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(toQString(slides.path()))});
        QDragEnterEvent enter({}, Qt::CopyAction, &dropped, {}, {});
        QDropEvent drop({}, Qt::CopyAction, &dropped, {}, {});
        QCoreApplication::sendEvent(&ui.window, &enter);
        QCoreApplication::sendEvent(&ui.window, &drop);
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.caseId(), "a");
        QCOMPARE(ui.document.project().settings.encoder, encoderOffers().front().name);

        std::filesystem::create_directories(modelPath(ui.document.project(), "tiny").parent_path());
        std::filesystem::copy(modelPath(loadProject(project_.path()), "tiny"),
                              modelPath(ui.document.project(), "tiny"));
        ui.document.refreshModels();
        QVERIFY(ui.settle());
        ui.find<QAction>("runCase")->trigger();
        auto* scale = ui.find<MppDialog>();
        scale->findChild<QLineEdit*>()->setText("353");
        press(scale, QDialogButtonBox::AcceptRole);
        QVERIFY(scale->isVisible());
        scale->findChild<QLineEdit*>()->setText("0,5");
        press(scale, QDialogButtonBox::AcceptRole);
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.slides().slides[0].mpp, 0.5);

        const auto* licence = ui.find<QDialog>("licenceDialog");
        QVERIFY(licence && licence->findChild<QLabel*>("licence")->text().contains("DINOv2 S"));
        QCOMPARE(ui.window.runner().state("a"), AnalysisRunner::State::Idle);
        auto* encoder = licence->findChild<QComboBox*>("encoder");
        const auto offers = encoderOffers();
        encoder->setCurrentIndex(static_cast<int>(
            std::ranges::find(offers, "builtin", &EncoderOffer::name) - offers.begin()));
        press(licence, QDialogButtonBox::AcceptRole);
        QVERIFY(ui.settle());
        QCOMPARE(loadProject(ui.document.project().folder).settings.encoder, "builtin");
        // The model was made for another scale, and for the phantom.
        QVERIFY(ui.find<QLabel>("failure")->isVisible());
    }

    void labelsAndScaleCanBeGivenLater() {
        TestWindow ui;
        const test::ScratchFolder slides;
        writePicture(slides / "a_HE.png");
        writeFile(ui.home / "labels.csv", "patient,label\na,benign\n");
        QVERIFY(ui.open(slides.path()));
        ui.find<QAction>("editProject")->trigger();
        auto* dialog = ui.find<ProjectDialog>();
        dialog->useLabels(ui.home / "labels.csv");
        dialog->findChild<QLineEdit*>("patchMpp")->setText("1");
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.project().cases[0].label, "");
        press(dialog, QDialogButtonBox::AcceptRole);
        QVERIFY(ui.settle());
        const Project saved = loadProject(ui.document.project().folder);
        QCOMPARE(saved.cases[0].label, "benign");
        QCOMPARE(saved.settings.patchMpp, 1.0);
    }

    void aScreenshotWaitsForTheHeatmapOrSaysWhyNot() {
        TestWindow ui;
        std::optional<QString> failure;
        const auto shoot = [&](const std::string& caseId) {
            failure.reset();
            ui.window.opener().open({project_.path()}, caseId);
            takeScreenshot(ui.window, ui.home / "shot.png",
                           [&](const QString& why) { failure = why; });
            return TestWindow::waitFor([&] { return failure.has_value(); });
        };
        QVERIFY(shoot("nobody"));
        QVERIFY(failure->contains("nobody"));
        QVERIFY(shoot("p2"));
        QCOMPARE(failure, QString());
        QVERIFY(ui.find<CaseViewer>()->scene().heatmap);
        QCOMPARE(QImageReader(toQString(ui.home / "shot.png")).size(), ui.window.size());
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::MainWindowTest)
#include "main_window_test.moc"
