#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/annotations/interchange.h"
#include "core/pipeline/case_annotations.h"
#include "tests/support/checks.h"
#include "tests/support/phantom_project.h"
#include "tests/ui/annotations/annotating_window.h"
#include "ui/annotations/annotation_files.h"
#include "viz/annotations/annotation_text.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QPainter>
#include <QPlainTextEdit>
#include <QProcess>
#include <QTableView>

#include <iostream>
#include <numbers>

namespace stainscope {
namespace {

namespace fs = std::filesystem;
using Rig = test::AnnotatingWindow;
using enum Roi::Kind;

/// The child of killingTheWindowLosesNoFinishedShape().
int drawUntilKilled(const fs::path& folder) {
    const Rig rig(loadProject(folder));
    rig.drawRectangle();
    rig.drawRectangle(-120, 50);
    if (!rig.settle())
        return 1;
    rig.press(Qt::Key_P);
    rig.click(rig.at(0, 0));
    std::cout << "drawn\n" << std::flush;
    return QApplication::exec();
}

} // namespace

class AnnotatingTest : public QObject {
    Q_OBJECT

    test::ScratchFolder scratch_;
    Project project_ = test::phantomProject(scratch_.path(), 2);

    [[nodiscard]] std::vector<Annotation> onDisk(const std::string& caseId = "p0") const {
        return loadCaseAnnotations(project_, openCase(project_, caseId));
    }

private Q_SLOTS:
    void cleanup() { fs::remove_all(project_.folder / "annotations"); }

    void everyShapeIsDrawnWithTheMouseAndMeasured() {
        const Rig rig(project_);
        const double microns = 2 / rig.pane(0).toScreen.scale();
        const auto sizeOfLast = [&] { return sizeOf(rig.set.all().back().roi, 2); };
        rig.drawRectangle();
        VERIFY_NEAR(sizeOfLast().area, 100 * 60 * microns * microns / 1e6, 1e-9);
        QVERIFY(!rig.viewer.toolInHand());
        rig.press(Qt::Key_O);
        rig.drag({rig.at(80, 80), rig.at(0, 40)});
        VERIFY_NEAR(sizeOfLast().area, std::numbers::pi * 40 * 20 * microns * microns / 1e6, 1e-9);
        rig.press(Qt::Key_L);
        rig.drag({rig.at(0, -90), rig.at(30, -50)});
        VERIFY_NEAR(sizeOfLast().length, 50 * microns, 1e-6);
        rig.press(Qt::Key_P);
        rig.click(rig.at(-90, 0));
        rig.click(rig.at(-60, 90));
        rig.click(rig.at(0, 0, 1));
        rig.doubleClick(rig.at(-120, 90));
        rig.press(Qt::Key_P, Qt::ShiftModifier);
        for (const int x : {0, 20, 40})
            rig.click(rig.at(x, 100, 1));
        rig.click(rig.at(20, 100, 1), Qt::AltModifier);

        QStringList listed;
        const QAbstractItemModel& rows = *rig.find<QTableView>("annotationTable")->model();
        for (int row = 0; row < rows.rowCount(); ++row)
            listed << rows.index(row, 0).data().toString() + ' ' +
                          rows.index(row, 1).data().toString();
        QCOMPARE(listed, QStringList({"Rectangle H&E", "Ellipse H&E", "Ruler H&E", "Polygon H&E",
                                      "Points CD20"}));
        QCOMPARE(rig.set.all()[3].roi.vertexCount(), 3U);
        QCOMPARE(rows.index(4, 2).data(), "2 points");
        QVERIFY(rig.settle());
        QCOMPARE(onDisk(), rig.set.all());
    }

    void sizesAreInPixelsWithoutAScale() {
        const Roi box = Roi::inBox(Rectangle, {0, 0, 20, 10});
        QCOMPARE(sizeText(box, {}), "200 px²");
        QCOMPARE(sizeText(box, 0.5), "50.0 µm²");
        QCOMPARE(sizeText(box, 10), "0.0200 mm²");
        QCOMPARE(sizeText(Roi::of(Line, {{0, 0}, {3, 4}}), {}), "5.00 px");
    }

    void aShapeShowsOnEveryStainAndIsEditedThere() {
        const Rig rig(project_);
        const QImage bare = rig.viewer.grab().toImage();
        rig.drawRectangle();
        const Roi drawn = rig.set.all().at(0).roi;
        rig.press(Qt::Key_Escape);
        QVERIFY(rig.set.selection().empty());
        const QPoint side = rig.shown(rig.under(rig.at(0, -30)), 1);
        const QRect near(side - QPoint(2, 2), QSize(5, 5));
        QCOMPARE_NE(rig.viewer.grab().toImage().copy(near), bare.copy(near));

        rig.click(side);
        QVERIFY(rig.set.selectedRegion());
        const SlidePoint target = rig.under(rig.at(80, 70));
        rig.drag({rig.shown(drawn.parts[0].vertices[2], 1), rig.shown(target, 1)});
        const Roi::Vertices corners = rig.set.current()->roi.parts[0].vertices;
        QCOMPARE(corners[0], drawn.parts[0].vertices[0]);
        VERIFY_NEAR(distance(corners[2], target), 0, 1 / rig.pane(0).toScreen.scale());
        VERIFY_NEAR(corners[1].y, corners[0].y, 1e-6);
        rig.press(Qt::Key_A);
        QCOMPARE(rig.viewer.grab().toImage().copy(near), bare.copy(near));
    }

    void editsAreUndoneAndRedone() {
        Rig rig(project_);
        rig.set.apply({.put = {{.slide = rig.document.slides().slides[0].fingerprint,
                                .roi = Roi::of(Polygon, {rig.under(rig.at(-60, -60)),
                                                         rig.under(rig.at(60, -60)),
                                                         rig.under(rig.at(0, 60))}),
                                .isProposed = true}}},
                      "Propose");
        const std::vector<Annotation> first = rig.set.all();
        rig.doubleClick(rig.at(0, 0));
        rig.drag({rig.at(0, 0), rig.at(0, 20)});
        VERIFY_NEAR(distance(rig.set.current()->roi.parts[0].vertices[2], rig.under(rig.at(0, 80))),
                    0, 1e-6);
        QVERIFY(!rig.set.current()->isProposed);
        rig.doubleClick(rig.at(0, -40));
        rig.drag({rig.at(0, -40), rig.at(0, -90)});
        QVERIFY(rig.set.current()->roi.contains(rig.under(rig.at(0, -80))));
        rig.click(rig.at(60, -40), Qt::AltModifier);
        QCOMPARE(rig.set.current()->roi.vertexCount(), 3U);

        rig.press(Qt::Key_K, Qt::ControlModifier);
        const std::vector<Annotation> last = rig.set.all();
        rig.drag({rig.at(-10, -20), rig.at(30, 30)});
        QCOMPARE(rig.set.all(), last);
        rig.press(Qt::Key_Delete);
        QVERIFY(rig.set.all().empty());

        rig.document.showCase("p1");
        rig.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(rig.settle());
        QCOMPARE(rig.document.caseId(), "p0");
        QCOMPARE(rig.set.all(), last);
        rig.document.undoStack().setIndex(1);
        QVERIFY(rig.settle());
        QCOMPARE(onDisk(), first);
        rig.document.undoStack().setIndex(6);
        QCOMPARE(rig.set.all(), last);
    }

    void theKeysAloneDrawMoveAndName() {
        const Rig rig(project_);
        const auto corner = [&](Qt::Key arrow) {
            rig.press(arrow);
            QVERIFY(rig.settle());
            rig.press(Qt::Key_Return);
        };
        rig.press(Qt::Key_P);
        for (const Qt::Key arrow : {Qt::Key_Left, Qt::Key_Right, Qt::Key_Down})
            corner(arrow);
        rig.press(Qt::Key_Return);
        QCOMPARE(rig.set.all().size(), 1U);
        QCOMPARE(rig.set.current()->roi.vertexCount(), 3U);
        const double left = rig.set.current()->roi.bounds().x;
        rig.press(Qt::Key_Right, Qt::AltModifier);
        QCOMPARE_GT(rig.set.current()->roi.bounds().x, left);

        const Roi::Vertices before = rig.set.current()->roi.parts[0].vertices;
        rig.press(Qt::Key_Return);
        rig.press(Qt::Key_Return);
        rig.press(Qt::Key_Up, Qt::AltModifier | Qt::ShiftModifier);
        const Roi::Vertices after = rig.set.current()->roi.parts[0].vertices;
        QCOMPARE(after[0], before[0]);
        VERIFY_NEAR((before[1].y - after[1].y) * rig.pane(0).toScreen.scale(), 20, 1e-6);

        rig.press(Qt::Key_Escape);
        rig.press(Qt::Key_Escape);
        QVERIFY(rig.set.selection().empty());
        rig.press(Qt::Key_N);
        rig.press(Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), "<b>polar & apical</b>");
        rig.press(Qt::Key_Return);
        QVERIFY(rig.viewer.hasFocus());
        QTRY_COMPARE(rig.set.all()[0].name, "<b>polar & apical</b>");
    }

    void aCrowdIsDrawnAndFiguresScrubNames() {
        Rig rig(project_);
        const std::string slide = rig.document.slides().slides[0].fingerprint;
        AnnotationChange crowd;
        for (int y = -60; y < 60; y += 2)
            for (int x = -60; x < 60; x += 2)
                crowd.put.push_back({.slide = slide,
                                     .roi = Roi::of(Points, {rig.under(rig.at(x, y))}),
                                     .ownColour = 0x00ff00});
        rig.set.apply(std::move(crowd), "Crowd");
        const QImage picture = rig.viewer.grab().toImage();
        QCOMPARE(picture.pixelColor(rig.at(0, 0)), QColor(Qt::green));
        QCOMPARE_NE(picture.pixelColor(rig.at(70, 0)), QColor(Qt::green));

        rig.document.undoStack().undo();
        rig.drawRectangle();
        Annotation named = *rig.set.current();
        named.name = "p0";
        rig.set.apply({.put = {named}}, "Name");
        const auto figure = [&](const std::string& replacement) {
            QImage image(rig.viewer.size(), QImage::Format_RGB32);
            image.fill(Qt::gray);
            QPainter painter(&image);
            const auto scrub = [&](std::string_view) { return replacement; };
            rig.viewer.scene().overlays.back()->scrubbed(scrub)->paintPane(painter, rig.pane(0));
            painter.end();
            return image;
        };
        QCOMPARE_NE(figure("PS-1"), figure("p0"));
    }

    void theCorrectionToolsKeepTheirShapeKeys() {
        const Rig rig(project_);
        rig.viewer.startWhatIfRegion();
        rig.press(Qt::Key_O);
        QVERIFY(rig.viewer.isDrawingRegion() && rig.find<QAction>("ellipse")->isChecked());
        rig.press(Qt::Key_M);
        rig.press(Qt::Key_O);
        QVERIFY(rig.find<QAction>("drawEllipse")->isChecked());
    }

    void switchingCaseSavesToTheRightOne() {
        Rig rig(project_);
        rig.drawRectangle();
        Annotation late = rig.set.all().at(0);
        rig.press(Qt::Key_F2);
        auto* classes = rig.find<QComboBox>("annotationClass");
        QTest::keyClick(classes, Qt::Key_Down);
        QTest::keyClicks(rig.find<QPlainTextEdit>("annotationNote"), "half typed");
        rig.document.showCase("p1");
        QVERIFY(rig.settle());
        late.id = newAnnotationId();
        rig.set.apply({.put = {late}}, "Too late");
        QVERIFY(rig.settle());
        QVERIFY(rig.set.all().empty() && onDisk("p1").empty());
        QCOMPARE(onDisk().size(), 1U);
        QCOMPARE(onDisk()[0].note, "half typed");
        QCOMPARE(onDisk()[0].classification.name, "Tumor");
    }

    void aFailedSaveIsToldAndLosesNothing() {
        Rig rig(project_);
        const fs::path folder = project_.folder / "annotations";
        // Unlike a read-only folder, this stops root too.
        fs::create_symlink(scratch_ / "unplugged", folder);
        rig.drawRectangle();
        for (const char* id : {"p1", "p0"}) {
            rig.document.showCase(id);
            QVERIFY(rig.settle());
        }
        QCOMPARE(rig.set.all().size(), 1U);
        QVERIFY(rig.find<QLabel>("annotationsUnsaved")->text().contains("not saved"));
        QVERIFY(!rig.window.close());
        rig.find<QMessageBox>()->reject();

        fs::remove(folder);
        QVERIFY(rig.window.close());
        QCOMPARE(onDisk(), rig.set.all());
    }

    void anotherProgramsShapesSurviveAndAppear() {
        const Rig rig(project_);
        const std::string slide = rig.document.slides().slides[0].fingerprint;
        saveAnnotationChange(project_, slide, {.put = {{.roi = Roi::of(Points, {{9, 9}})}}});
        rig.drawRectangle();
        rig.set.reload();
        rig.drawRectangle(0, 50);
        QVERIFY(rig.settle());
        QCOMPARE(onDisk().size(), 3U);
        QCOMPARE(rig.set.all(), onDisk());
    }

    void killingTheWindowLosesNoFinishedShape() {
        // The child gets no chance to remove its scratch folder.
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TMPDIR", toQString(scratch_.path()));
        QProcess child;
        child.setProcessEnvironment(environment);
        child.start(QCoreApplication::applicationFilePath(),
                    {"--draw", toQString(project_.folder)});
        QVERIFY(child.waitForReadyRead(300'000));
        child.kill();
        QVERIFY(child.waitForFinished(300'000));
        QCOMPARE(onDisk().size(), 2U);
    }

    void anExportNamesNobodyAndImportsAgain() {
        Rig rig(project_);
        rig.drawRectangle();
        Annotation noted = *rig.set.current();
        noted.note = "See " + project_.cases[0].slides[0].path.string();
        rig.set.apply({.put = {noted}}, "Note");
        rig.find<QAction>("exportAnnotations")->trigger();
        QTRY_VERIFY(rig.find<QFileDialog>() && rig.find<QFileDialog>()->isVisible());
        auto* dialog = rig.find<QFileDialog>();
        const QString suggested = QFileInfo(dialog->selectedFiles().at(0)).fileName();
        QVERIFY2(suggested.startsWith("PS-") && suggested.endsWith("_annotations.geojson"),
                 qPrintable(suggested));
        const fs::path file = scratch_ / "out.geojson";
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(file));
        static_cast<QDialog*>(dialog)->accept();
        QVERIFY(rig.settle());
        QVERIFY(!readFile(file).contains("p0"));
        QCOMPARE(readAnnotationFile(file).at(0).roi, noted.roi);

        for (int time = 0; time < 2; ++time) {
            rig.find<AnnotationFiles>()->importOnto(1, {file});
            QVERIFY(rig.settle());
            QCOMPARE(rig.set.all().size(), 2U);
        }
        QCOMPARE(rig.set.all()[0], noted);
        rig.document.undoStack().undo();
        QCOMPARE(rig.set.all().size(), 1U);
    }
};

} // namespace stainscope

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (argc == 3 && std::string_view(argv[1]) == "--draw")
        return stainscope::drawUntilKilled(argv[2]);
    stainscope::AnnotatingTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "annotating_test.moc"
