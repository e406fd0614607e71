#include "core/cohort/reading/reading_files.h"
#include "tests/support/checks.h"
#include "tests/support/export_search.h"
#include "tests/ui/window/test_window.h"
#include "ui/document/reading_desk.h"
#include "ui/project/slide_source.h"
#include "ui/reading/reading_panel.h"
#include "ui/review/label_images_dialog.h"
#include "ui/review/worklist.h"

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QInputDialog>
#include <QListWidget>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QProcess>

#include <iostream>
#include <memory>
#include <utility>

namespace stainscope {

namespace {

using test::TestWindow;

/// As the keyboard does it: through the window, where shortcuts get their turn.
void press(const TestWindow& ui, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(ui.window.windowHandle(), key, modifiers);
}

void type(const TestWindow& ui, std::string_view text) {
    for (const char letter : text)
        QTest::keyClick(ui.window.windowHandle(), letter);
}

bool openActive(TestWindow& ui, const std::filesystem::path& folder) {
    ui.window.activateWindow();
    return ui.open(folder) && QTest::qWaitForWindowActive(&ui.window);
}

/// The program that is killed. It says when three scores are finished, and goes on typing.
int scoreUntilKilled(const std::filesystem::path& folder) {
    TestWindow ui;
    if (!openActive(ui, folder))
        return 1;
    type(ui, "s314");
    std::ignore = ui.settle();
    std::cout << "scored\n" << std::flush;
    for (int round = 0; round < 100'000; ++round) {
        type(ui, "2");
        press(ui, Qt::Key_Up);
        press(ui, Qt::Key_Delete);
        QTest::qWait(1);
    }
    return 1;
}

} // namespace

class ReadingTest : public QObject {
    Q_OBJECT

    test::ScratchFolder original_;
    std::unique_ptr<test::ScratchFolder> folder_;
    Project project_;

    /// Every word of the window, on any tab, in tooltips and in the worklist.
    static QString allText(const TestWindow& ui) {
        QStringList texts;
        for (const QWidget* widget : ui.window.findChildren<QWidget*>()) {
            texts << widget->toolTip() << widget->accessibleDescription();
            if (!widget->isHidden())
                texts << widget->property("text").toString();
        }
        const auto* rows = ui.find<QTreeView>("worklistCases")->model();
        for (int row = 0; row < rows->rowCount(); ++row) {
            for (int column = 0; column < rows->columnCount(); ++column) {
                for (const int role : {Qt::DisplayRole, Qt::ToolTipRole, Qt::UserRole})
                    texts << rows->index(row, column).data(role).toString();
            }
        }
        return texts.join('\n');
    }

    static bool commitAs(const TestWindow& ui, const QString& diagnosis) {
        press(ui, Qt::Key_S);
        ui.find<QComboBox>("diagnosis")->setEditText(diagnosis);
        press(ui, Qt::Key_Return, Qt::ControlModifier);
        return ui.settle();
    }

    static void nameReader(const TestWindow& ui, const QString& name) {
        ui.find<QAction>("changeReader")->trigger();
        auto* dialog = ui.window.findChildren<QInputDialog*>().back();
        dialog->setTextValue(name);
        dialog->accept();
    }

    static bool saveAs(const TestWindow& ui, const char* command,
                       const std::filesystem::path& file) {
        ui.find<QAction>(command)->trigger();
        const auto shown = [] {
            return qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        };
        if (!TestWindow::waitFor([&] { return shown() != nullptr; }))
            return false;
        shown()->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(file));
        static_cast<QDialog*>(shown())->accept();
        return ui.settle();
    }

    static QString reportText(const TestWindow& ui) {
        return saveAs(ui, "exportCaseReport", ui.home / "report.pdf")
                   ? test::pdfText(QByteArray::fromStdString(readFile(ui.home / "report.pdf")))
                   : QString();
    }

private Q_SLOTS:
    void initTestCase() {
        test::makePhantomProject(original_.path(),
                                 {.stains = {"H&E", "CD20"}, .sideMicrons = 900, .mpp = 2}, 2, 0.6,
                                 {.width = 16}, 2);
        const Project project = updateProject(original_.path(), [](Project& labelled) {
            labelled.cases[0].label = "truth-one";
            labelled.cases[1].label = "truth-two";
        });
        Analyser analyser(project, "tiny", {});
        for (const Case& each : project.cases)
            analyser.analyse(each.id);
    }

    void init() {
        folder_ = std::make_unique<test::ScratchFolder>();
        project_ = copyProject(loadProject(original_.path()), folder_->path(), {});
    }

    void readsBlindScoresCommitsSeesTheModelAndExportsTheReport() {
        TestWindow ui;
        ui.find<QAction>("readBlind")->trigger();
        QVERIFY(openActive(ui, project_.folder));
        QVERIFY(ui.find<ReadingPanel>()->isVisible());
        QVERIFY(!ui.find<CaseViewer>()->scene().heatmap);

        // 7 is not on the sheet, and no digit may zoom.
        type(ui, "s3");
        QCOMPARE(ui.find<CaseViewer>()->activeSlide(), 1U);
        type(ui, "71204Pau");
        press(ui, Qt::Key_Return);
        type(ui, "<b>Foci</b>");
        QVERIFY(ui.settle());
        QVERIFY(!ui.document.analysis());
        press(ui, Qt::Key_Return, Qt::ControlModifier);
        QVERIFY(ui.settle());

        const Reading reading = loadReadings(project_, "p1").at(0);
        QVERIFY(reading.blind && !reading.sawLabel);
        QCOMPARE(reading.reader, ui.document.desk().reader());
        QCOMPARE(reading.assessment.diagnosis, "Pauci-immune");
        QCOMPARE(reading.assessment.comment, "<b>Foci</b>");
        const std::map<std::string, int> scores{
            {"CD3", 3}, {"CD20", 1}, {"CD68 lining", 2}, {"CD68 sublining", 0}, {"CD138", 4}};
        QCOMPARE(reading.assessment.sheets.at(0).scores, scores);
        for (const QLabel* label : ui.find<ReadingPanel>()->findChildren<QLabel*>())
            QCOMPARE(label->textFormat(), Qt::PlainText);

        QVERIFY(ui.find<QLabel>("verdict")->isVisible());
        QVERIFY(ui.find<CaseViewer>()->scene().heatmap);
        QVERIFY(allText(ui).contains("truth-one") && !allText(ui).contains("truth-two"));

        const QString report = reportText(ui);
        const auto verdict = QString::fromStdString(ui.document.verdicts().at("p1").predictedClass);
        for (const QString& words : QStringList{"Pauci-immune", "<b>Foci</b>", "tiny", verdict})
            QVERIFY2(report.contains(words), qPrintable(words));

        ui.window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&ui.window));
        press(ui, Qt::Key_N, Qt::ControlModifier);
        QVERIFY(ui.settle());
        QCOMPARE(ui.document.caseId(), "p2");
        QVERIFY(!ui.document.analysis() && ui.find<ReadingPanel>()->isVisible());
    }

    void nothingTellsAHiddenCasesVerdictOrLabel() {
        commitReading(project_, "p1", "Colleague", {.diagnosis = "their-diagnosis"});
        TestWindow ui;
        QVERIFY(openActive(ui, project_.folder));
        QVERIFY(ui.document.analysis() && allText(ui).contains("their-diagnosis"));
        auto* list = ui.find<QTreeView>("worklistCases");
        auto* search = ui.find<Worklist>()->findChild<QLineEdit*>();
        list->sortByColumn(1, Qt::DescendingOrder);
        search->setText("truth-two");
        ui.find<QAction>("showResults")->trigger();
        ui.find<QAction>("showCohort")->trigger();
        QVERIFY(ui.settle());

        ui.find<QAction>("readBlind")->trigger();
        ui.find<QAction>("runAll")->trigger();
        QVERIFY(ui.settle());
        QVERIFY(!ui.document.analysis() && ui.document.verdicts().empty());
        QVERIFY(ui.document.modelName().empty() && ui.document.caseModelName().empty());
        QVERIFY(!ui.window.coveringPage() && !ui.find<QDialog>("results")->isVisible());
        for (const char* name : {"showCohort", "showResults", "train", "compareModels"})
            QVERIFY2(!ui.find<QAction>(name)->isEnabled(), name);
        QVERIFY(!allText(ui).contains("truth-") && !allText(ui).contains("their-diagnosis"));
        QVERIFY(
            !ui.find<QLabel>("verdict")->isVisibleTo(ui.find<QTabWidget>("sidePanel")->widget(0)));
        QCOMPARE(list->model()->index(0, 0).data(), "p1");
        QCOMPARE(list->model()->index(0, 2).data(), "Hidden");
        for (const char* word : {"truth", "positive", "negative", "%"}) {
            search->setText(word);
            QCOMPARE(list->model()->rowCount(), 0);
        }
        QVERIFY(saveAs(ui, "exportFigure", ui.home / "view.svg"));
        QVERIFY(!readFile(ui.home / "view.svg").contains("Predicted"));
        const QString report = reportText(ui);
        QVERIFY(report.contains("CD20"));
        for (const char* words : {"tiny", "truth-", "their-diagnosis"})
            QVERIFY2(!report.contains(words), words);
        QVERIFY(saveAs(ui, "exportReadings", ui.home / "readings.csv"));
        QVERIFY(!readFile(ui.home / "readings.csv").contains("their-diagnosis"));

        const test::ScratchFolder copy;
        ui.window.opener().askToSaveAs();
        QTRY_VERIFY(qobject_cast<QFileDialog*>(QApplication::activeModalWidget()));
        auto* dialog = static_cast<QDialog*>(QApplication::activeModalWidget());
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(toQString(copy.path()));
        dialog->accept();
        QVERIFY(ui.settle());
        QCOMPARE(loadProject(copy.path()).cases[0].label, "truth-one");
    }

    void whatWasShownOnceIsNeverBlindAgain() {
        {
            TestWindow ui;
            QVERIFY(ui.open(project_.folder));
        }
        TestWindow ui;
        ui.find<QAction>("readBlind")->trigger();
        nameReader(ui, "Ann");
        QVERIFY(openActive(ui, project_.folder));
        QVERIFY(ui.find<QLabel>("readingStatus")->text().contains("not blind"));
        QVERIFY(commitAs(ui, "positive"));

        nameReader(ui, "Bo");
        QVERIFY(!ui.document.analysis());
        QVERIFY(openActive(ui, project_.folder));
        QVERIFY(commitAs(ui, "negative") && commitAs(ui, "positive"));
        QStringList conditions;
        for (const Reading& each : loadReadings(project_, "p1"))
            conditions << QString::fromStdString(each.reader + ' ' + describeBlindness(each));
        QCOMPARE(conditions.join(", "), "Ann Not blind, Bo Blind, Bo Not blind");
    }

    void blindnessSurvivesARestartAndEndsOnlyOnPurpose() {
        TestWindow first;
        first.find<QAction>("readBlind")->trigger();
        Preferences preferences(first.home.path());
        JobQueue jobs;
        Document document(jobs);
        const MainWindow window(document, preferences);
        window.opener().open({project_.folder});
        QVERIFY(TestWindow::waitFor([&] { return window.isSettled(); }));
        QVERIFY(document.verdicts().empty() && document.project().cases.at(0).label.empty());

        window.findChild<QAction*>("readBlind")->trigger();
        QVERIFY(document.hidesAnyCase());
        const auto* question = window.findChild<QMessageBox*>();
        for (QAbstractButton* button : question->buttons()) {
            if (question->buttonRole(button) == QMessageBox::AcceptRole)
                button->click();
        }
        QCOMPARE(document.verdicts().size(), 2U);
    }

    void agreementLeadsToTheDisagreeingCase() {
        const auto verdicts = cachedVerdicts(project_, "tiny");
        TestWindow ui;
        const std::string reader = ui.document.desk().reader();
        commitReading(project_, "p1", reader, {.diagnosis = verdicts.at("p1").predictedClass});
        commitReading(project_, "p2", reader, {.diagnosis = "neither"});
        QVERIFY(ui.open(project_.folder));
        ui.find<QAction>("showAgreement")->trigger();
        QVERIFY(ui.settle());
        QVERIFY(ui.find<QLabel>("kappa")->text().endsWith("Agreed on 1 of 2."));
        auto* cases = ui.find<QListWidget>("agreementCases");
        QCOMPARE(cases->count(), 1);
        cases->setCurrentRow(0);
        QCOMPARE(ui.document.caseId(), "p2");
    }

    void aFailedSaveIsToldAndRevealsNothing() {
        TestWindow ui;
        ui.find<QAction>("readBlind")->trigger();
        writeFile(project_.folder / "readings" / fileKey("p1"), "in the way");
        QVERIFY(openActive(ui, project_.folder));
        type(ui, "s3");
        QVERIFY(commitAs(ui, "positive"));
        const QString message = ui.find<QLabel>("message")->text();
        QVERIFY2(message.contains("was not saved") && message.contains("was not committed"),
                 qPrintable(message));
        QVERIFY(!ui.document.desk().ownRecord("p1") && !ui.document.analysis());
    }

    void killingTheProgramLosesNoFinishedScore() {
        QProcess child;
        child.start(QCoreApplication::applicationFilePath(),
                    {"--score", toQString(project_.folder)});
        QVERIFY(child.waitForReadyRead(-1));
        QTest::qWait(100);
        QCOMPARE(child.state(), QProcess::Running);
        child.kill();
        QVERIFY(child.waitForFinished(-1));

        TestWindow ui;
        QVERIFY(openActive(ui, project_.folder));
        QVERIFY(commitAs(ui, "positive"));
        auto scores = loadReadings(project_, "p1").at(0).assessment.sheets.at(0).scores;
        scores.erase("CD68 sublining");
        QCOMPARE(scores, (decltype(scores){{"CD3", 3}, {"CD20", 1}, {"CD68 lining", 4}}));
    }

    void labelImagesAreReadOnlyWhenAskedFor() {
        TestWindow ui;
        QVERIFY(ui.open(project_.folder));
        QVERIFY(!ui.find<LabelImagesDialog>());
        ui.find<QAction>("showLabelImages")->trigger();
        QVERIFY(ui.settle());
        QVERIFY(allText(ui).contains("This slide has none."));
        ui.document.showCase("p2");
        QTRY_VERIFY(!ui.find<LabelImagesDialog>());
    }

    void noTwoCommandsShareAKey() {
        const TestWindow ui;
        QVERIFY(ui.open(project_.folder));
        QMap<QKeySequence, const QAction*> owners;
        QStringList clashes;
        for (const QAction* action : ui.window.findChildren<QAction*>()) {
            if (action->shortcutContext() != Qt::WindowShortcut)
                continue;
            const auto keys = action->shortcuts();
            for (const QKeySequence& key : QSet(keys.begin(), keys.end())) {
                // Rectangle is one command to the user, whichever of two tools is in hand.
                const QAction* other = std::exchange(owners[key], action);
                if (other && (other->text() != action->text() ||
                              (other->isEnabled() && action->isEnabled())))
                    clashes << key.toString() + ": " + other->text() + ", " + action->text();
            }
        }
        QWidgetList menus{ui.window.menuBar()};
        for (QMenu* menu : ui.window.findChildren<QMenu*>())
            menus << menu;
        for (const QWidget* menu : menus) {
            QSet<QKeySequence> letters;
            for (const QAction* action : menu->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                if (!letter.isEmpty() && letters.contains(letter))
                    clashes << action->text();
                letters << letter;
            }
        }
        QVERIFY(owners.size() > 40);
        QCOMPARE(clashes.join("; "), "");
    }
};

} // namespace stainscope

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (const QStringList words = QApplication::arguments(); words.value(1) == "--score")
        return stainscope::scoreUntilKilled(stainscope::toPath(words.value(2)));
    stainscope::ReadingTest tests;
    return QTest::qExec(&tests, argc, argv);
}

#include "reading_test.moc"
