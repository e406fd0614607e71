#include "core/pipeline/patch_facts.h"
#include "core/pipeline/training.h"
#include "tests/support/checks.h"
#include "tests/support/labelled_nuclei.h"
#include "tests/ui/window/test_window.h"
#include "ui/annotations/annotation_set.h"
#include "ui/cohort/cohort_view.h"
#include "ui/document/reading_desk.h"
#include "ui/nuclei/neighbour_panel.h"
#include "ui/nuclei/patch_descent.h"
#include "ui/nuclei/study_dialog.h"
#include "ui/review/case_page.h"
#include "ui/review/patch_inspector.h"
#include "ui/review/what_if_panel.h"
#include "ui/training/training_dialog.h"
#include "viz/charts/chart_view.h"
#include "viz/figures/explanation_files.h"
#include "viz/nuclei/detection_overlay.h"
#include "viz/nuclei/neighbour_overlay.h"
#include "viz/view/scene_figure.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QTableWidget>

namespace stainscope {
namespace {

using test::LabelledNuclei;
using test::TestWindow;

template <class Kind>
bool shows(const TestWindow& ui) {
    return std::ranges::any_of(ui.find<CaseViewer>()->scene().overlays, [](const auto& overlay) {
        return dynamic_cast<const Kind*>(overlay.get()) != nullptr;
    });
}

/// All that is written on the view, as a figure has it.
bool viewSays(const TestWindow& ui, std::string_view words) {
    return encodeFigure("view.svg", sceneFigure(ui.find<CaseViewer>()->scene())).contains(words);
}

[[nodiscard]] bool run(const TestWindow& ui, const char* command) {
    ui.find<QAction>(command)->trigger();
    return ui.settle();
}

[[nodiscard]] bool analyse(TestWindow& ui, const Project& project, const std::string& model) {
    ui.document.open(loadProject(project.folder), "p1", model);
    return ui.settle() && run(ui, "runCase") && ui.document.analysis();
}

void click(const TestWindow& ui, SlidePoint point) {
    auto* viewer = ui.find<CaseViewer>();
    QTest::mouseClick(viewer, Qt::LeftButton, {},
                      toQPoint(viewer->paneGeometries().front().toScreen(point)).toPoint());
}

PatchStrip* neighbourStrip(const TestWindow& ui) {
    for (PatchStrip* strip : ui.window.findChildren<PatchStrip*>())
        if (strip->accessibleName() == "Neighbouring nuclei" && strip->isVisible())
            return strip;
    return nullptr;
}

void chooseQuickOptions(const QDialog& dialog) {
    dialog.findChild<QComboBox*>("foldColumn")->setCurrentIndex(1);
    for (const auto& [name, value] :
         {std::pair("testFolds", 2), {"folds", 3}, {"networks", 1}, {"width", 16}, {"epochs", 4}})
        dialog.findChild<QSpinBox*>(name)->setValue(value);
}

} // namespace

/// Each test goes on with the project as the one before left it.
class NucleiWindowTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    Project project_;

    void setEncoder(const std::string& name) {
        project_ = updateProject(project_.folder,
                                 [&](Project& project) { project.settings.encoder = name; });
    }

private Q_SLOTS:
    void initTestCase() { project_ = LabelledNuclei().write(folder_.path()); }

    void detectsBeforeAnyModelExists() {
        TestWindow ui;
        QVERIFY(ui.open(project_.folder));
        QVERIFY(run(ui, "showNuclei"));
        QVERIFY(!viewSays(ui, "nuclei"));

        const std::string fingerprint = ui.document.slides().slides[0].fingerprint;
        constexpr double twoPitches = 2 * LabelledNuclei::pitch;
        const Annotation shape{
            .slide = fingerprint,
            .roi = Roi::inBox(Roi::Kind::Rectangle, {0, 0, twoPitches, twoPitches})};
        AnnotationSet& annotations = ui.find<CasePage>()->annotations();
        annotations.apply({.put = {shape}}, "Draw");
        annotations.select({shape.id});
        QVERIFY(run(ui, "detectNuclei"));
        QVERIFY(viewSays(ui, "Detected nuclei: 4<"));

        QVERIFY(run(ui, "limitNuclei"));
        QCOMPARE(loadNucleusRegions(project_, fingerprint).size(), 1U);
        ui.document.undoStack().undo();
        QVERIFY(ui.settle());
        QVERIFY(loadNucleusRegions(project_, fingerprint).empty());

        annotations.select({});
        QVERIFY(run(ui, "detectNuclei"));
        QVERIFY(viewSays(ui, "Detected nuclei: 64"));
        QVERIFY(run(ui, "showNuclei"));
        QVERIFY(!shows<DetectionOverlay>(ui));
    }

    void goesDownToPlainDetections() {
        trainModel(
            project_,
            {.modelName = "patches",
             .settings = chooseSettings("bioxcpath", "default", {.width = 8, .maxEpochs = 1}),
             .foldCount = 2,
             .networksPerTestSet = 1},
            {});
        TestWindow ui;
        QVERIFY(analyse(ui, project_, "patches"));
        QVERIFY(!ui.find<QAction>("patchNuclei")->isEnabled());
        ui.clickPatch(4);
        const Scene above = ui.find<CaseViewer>()->scene();
        QVERIFY(run(ui, "patchNuclei"));
        QVERIFY(shows<DetectionOverlay>(ui));
        QVERIFY(!ui.find<CaseViewer>()->scene().heatmap);
        QVERIFY(ui.find<QLabel>("descentStatus")->text().contains("would weigh them"));
        QVERIFY(run(ui, "patchNuclei"));
        QVERIFY(!shows<DetectionOverlay>(ui));
        QCOMPARE(ui.find<CaseViewer>()->scene().heatmap, above.heatmap);
        QVERIFY(ui.find<CaseViewer>()->scene().panes == above.panes);
    }

    void importsCentresForAllCases() {
        std::string table = "image,x,y,class\n";
        for (int index = 0; index < LabelledNuclei().caseCount; ++index) {
            const ImportedNuclei nuclei = LabelledNuclei::nucleiOf(index);
            for (const auto& [centre, label] : std::views::zip(nuclei.centres, nuclei.labels))
                table +=
                    std::format("p{},{},{},{}\n", index, centre.x, centre.y, nuclei.classes[label]);
        }
        writeFile(folder_ / "centres.csv", table);
        TestWindow ui;
        ui.document.open(project_, "p1");
        QVERIFY(ui.settle() && run(ui, "importAllNuclei"));
        auto* dialog = ui.find<QFileDialog>();
        QTRY_VERIFY(dialog->isVisible());
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(folder_ / "centres.csv"));
        static_cast<QDialog*>(dialog)->accept();
        QVERIFY(ui.settle());
        auto* question = ui.find<QMessageBox>("confirmNuclei");
        QVERIFY(question && question->text().contains("Centres: 768. Slides: 12."));
        question->defaultButton()->click();
        QVERIFY(ui.settle());
        QVERIFY(viewSays(ui, "epithelial 24"));
        // A model of patches is not affected.
        QVERIFY(ui.document.analysis());
    }

    void trainsKMilWithoutAskingForALicence() {
        setEncoder("kaiko-s");
        TestWindow ui;
        QVERIFY(ui.open(project_.folder) && run(ui, "train"));
        auto* dialog = ui.find<TrainingDialog>();
        auto* start = dialog->findChild<QPushButton*>("startOrCancel");
        QVERIFY(!dialog->findChild<QWidget*>("context")->isVisible());
        start->click();
        QVERIFY(!dialog->isRunning());
        ui.find<QDialog>("licenceDialog")->reject();
        QTRY_VERIFY(!ui.find<QDialog>("licenceDialog"));

        auto* architecture = dialog->findChild<QComboBox*>("architecture");
        architecture->setCurrentIndex(architecture->findData("k-mil"));
        QVERIFY(dialog->findChild<QWidget*>("form")->isVisible());
        dialog->findChild<QLineEdit*>("modelName")->setText("nuclei");
        dialog->findChild<QCheckBox*>("gated")->setChecked(true);
        dialog->findChild<QSpinBox*>("context")->setValue(3);
        chooseQuickOptions(*dialog);
        start->click();
        QVERIFY(dialog->isRunning());
        QVERIFY(ui.settle());
        const ModelCard card = loadModelCard(project_, "nuclei");
        QCOMPARE(card.settings.architecture, "gated-k-mil");
        QCOMPARE(card.settings.graph.neighbours, 4);
        QCOMPARE(card.foldCount, 2);

        QVERIFY(run(ui, "runCase"));
        QVERIFY(!ui.find<QDialog>("licenceDialog"));
        QVERIFY(ui.document.analysis()->explanation.ofNuclei);
    }

    void aClickOnANucleusLeadsToItsNeighbours() {
        TestWindow ui;
        QVERIFY(analyse(ui, project_, "nuclei"));
        QVERIFY(viewSays(ui, "Attention on nuclei"));
        constexpr std::size_t node = 26;
        ui.clickPatch(node);
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.selectedNode(), node);
        QVERIFY(shows<NeighbourMarks>(ui));
        QVERIFY(!ui.find<QLabel>("patchTitle")->isVisible());
        QVERIFY(!ui.find<QAction>("patchNuclei")->isEnabled());

        const auto neighbours = neighboursOfNucleus(ui.document.analysis()->explanation, node);
        PatchStrip* strip = neighbourStrip(ui);
        QCOMPARE(strip->count(), 4);
        const int row = neighbours[0].node == node ? 1 : 0;
        QVERIFY(strip->item(row)->text().contains("1: "));
        QTest::mouseClick(strip->viewport(), Qt::LeftButton, {},
                          strip->visualItemRect(strip->item(row)).center());
        QTRY_COMPARE(ui.document.selectedNode(), neighbours[row].node);
        QVERIFY(ui.settle());
    }

    void everyPanelSpeaksOfNuclei() {
        TestWindow ui;
        QVERIFY(analyse(ui, project_, "nuclei"));
        ui.window.showPanel(ui.find<NeighbourPanel>());
        ui.find<QCheckBox>("showNeighbourGraph")->setChecked(true);
        QVERIFY(ui.settle());
        QVERIFY(shows<NeighbourOverlay>(ui));
        auto* maps = ui.find<QComboBox>("heatmapChoice");
        Q_EMIT maps->activated(maps->findText("Nuclei dimmed by attention"));
        QVERIFY(ui.find<CaseViewer>()->scene().heatmap->isDimming);
        ui.find<WhatIfPanel>()->leaveOutRegion({0, 1, 2});
        QVERIFY(ui.settle());
        QVERIFY(ui.find<QLabel>("whatIfDetail")->text().contains("Without 3 of 64 nuclei"));
        QCOMPARE(ui.find<QComboBox>("topic")->currentText(), "Nuclei");

        ui.document.selectNode(0);
        for (QWidget* part : std::initializer_list<QWidget*>{
                 ui.find<NeighbourPanel>(), ui.find<WhatIfPanel>(), ui.find<QComboBox>("topic"),
                 ui.find<PatchInspector>()}) {
            ui.window.showPanel(part);
            QVERIFY(part->isVisible());
            for (const QLabel* label : ui.window.findChildren<QLabel*>())
                QVERIFY2(!label->isVisible() ||
                             !label->text().contains("patch", Qt::CaseInsensitive),
                         qPrintable(label->text()));
        }

        QVERIFY(run(ui, "showCohort"));
        const auto* pages = ui.find<CohortView>()->findChild<QComboBox*>("page");
        QCOMPARE(pages->count(), 1);
        QCOMPARE(ui.find<CohortView>()->findChildren<ChartView*>().size(), 2);
    }

    void explainWritesNucleiAndNoPatches() {
        const Analysis analysis = Analyser(project_, "nuclei", {}).analyse("p1");
        const auto out = folder_ / "explained";
        QStringList names;
        for (const auto& path : writeCaseExplanation(analysis, openCase(project_, "p1"), "yes",
                                                     {.folder = out, .dpi = 48}))
            names << toQString(path.filename());
        for (const char* name :
             {"case-heatmap-dimmed.png", "case-gallery-cumulative.png", "case-graph.png"})
            QVERIFY2(names.contains(name), name);
        QVERIFY(!names.contains("case-patches.csv"));
        const TextTable nuclei = readTable(out / "case-nuclei.csv");
        VERIFY_NEAR(std::stod(nuclei.rows.at(5).at(nuclei.findColumn("x_px").value())),
                    LabelledNuclei::nucleiOf(1).centres[5].x, 0.01);
        QCOMPARE(readTable(out / "case-neighbours.csv").rows.size(), 4 * LabelledNuclei::perCase);
    }

    void goesDownToKMilsAttentionUnlessReadingBlind() {
        setEncoder("builtin");
        TestWindow ui;
        QVERIFY(analyse(ui, project_, "patches"));
        ui.clickPatch(4);
        QVERIFY(run(ui, "patchNuclei"));
        QVERIFY(viewSays(ui, "Attention on nuclei"));
        const SlidePoint centre = LabelledNuclei::nucleiOf(1).centres[27];
        click(ui, centre);
        QCOMPARE(ui.find<PatchDescent>()->findChild<QLabel*>("nucleusTitle")->text(),
                 QString("Nucleus at %1, %2 px").arg(qRound(centre.x)).arg(qRound(centre.y)));
        QCOMPARE(neighbourStrip(ui)->count(), 4);
        QCOMPARE(ui.document.selectedNode(), 4U);
        QVERIFY(run(ui, "nextPatch"));
        QVERIFY(ui.find<PatchDescent>()->isDown() && shows<NeighbourMarks>(ui));

        ui.document.desk().setReader("reader");
        ui.document.desk().setBlind(true);
        QVERIFY(ui.settle());
        QVERIFY(!ui.find<CaseViewer>()->scene().heatmap && !shows<NeighbourMarks>(ui));
        QVERIFY(!ui.find<QAction>("studyNeighbourhoods")->isEnabled());
        // Imported classes give the diagnosis away.
        QVERIFY(run(ui, "showNuclei"));
        QVERIFY(viewSays(ui, "Imported nuclei: 64") && !viewSays(ui, "epithelial"));
        ui.document.desk().setBlind(false);
        QVERIFY(ui.settle());
        QVERIFY(viewSays(ui, "epithelial"));
    }

    void studiesNeighbourhoods() {
        TestWindow ui;
        QVERIFY(ui.open(project_.folder) && run(ui, "studyNeighbourhoods"));
        auto* dialog = ui.find<StudyDialog>();
        auto* start = dialog->findChild<QPushButton*>("startOrCancel");
        dialog->findChild<QLineEdit*>("sizes")->setText("0, many");
        QVERIFY(!start->isEnabled());
        QVERIFY(dialog->findChild<QLabel*>("problems")->text().contains("\"many\""));
        dialog->findChild<QLineEdit*>("sizes")->setText("3, 0");
        chooseQuickOptions(*dialog);
        start->click();
        QVERIFY(ui.settle());
        const auto* table = dialog->findChild<QTableWidget*>("studyTable");
        QCOMPARE(table->rowCount(), 2);
        QCOMPARE(table->item(1, 0)->text(), "3");
        const auto charts = dialog->findChildren<ChartView*>();
        QCOMPARE(std::get<LineChart>(charts.at(0)->chart()).lines.at(0).intervals.size(), 2U);
        QVERIFY(std::get<LineChart>(charts.at(2)->chart()).lines.at(1).name.startsWith("J = 3"));

        auto* classes = dialog->findChild<QComboBox*>("nucleusClass");
        QCOMPARE(classes->currentText(), "epithelial");
        const double within = table->item(1, 6)->text().toDouble();
        classes->setCurrentText("stromal");
        Q_EMIT classes->activated(classes->currentIndex());
        QVERIFY(ui.settle());
        VERIFY_NEAR(table->item(1, 6)->text().toDouble(), 1 - within, 0.0011);

        dialog->findChild<QTabWidget*>()->setCurrentIndex(1);
        QVERIFY(ui.settle());
        QCOMPARE(dialog->findChild<QComboBox*>("mapCase")->count(), 12);
        QVERIFY(!dialog->findChild<QLabel*>("studyMaps")->pixmap().isNull());
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::NucleiWindowTest)
#include "nuclei_window_test.moc"
