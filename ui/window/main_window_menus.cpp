#include "core/io/files.h"
#include "ui/graph/graph_panel.h"
#include "ui/project/add_model.h"
#include "ui/project/licence_dialog.h"
#include "ui/project/project_opener.h"
#include "ui/review/case_page.h"
#include "ui/review/figure_export.h"
#include "ui/review/findings.h"
#include "ui/review/gallery.h"
#include "ui/review/verdict_panel.h"
#include "ui/review/worklist.h"
#include "ui/training/comparison_dialog.h"
#include "ui/training/results_view.h"
#include "ui/training/training_dialog.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"
#include "ui/window/command_list.h"
#include "ui/window/main_window.h"
#include "ui/window/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QStyleHints>

namespace stainscope {

namespace {

/// The name lets the tool bar, and tests, find the action.
void name(QAction* action, const QString& objectName, const QString& icon = {}) {
    action->setObjectName(objectName);
    action->setIconVisibleInMenu(false);
    if (!icon.isEmpty())
        action->setIcon(themedIcon(icon));
    action->setToolTip(action->toolTip() + " (" +
                       action->shortcut().toString(QKeySequence::NativeText) + ')');
}

QAction* addPanelSwitch(QMenu& menu, const QString& text, const QKeySequence& keys, QWidget* panel,
                        QSettings& settings, const QString& key) {
    QAction* action = menu.addAction(text, keys);
    action->setCheckable(true);
    action->setChecked(true);
    QObject::connect(action, &QAction::toggled, panel, [panel, &settings, key](bool shown) {
        panel->setVisible(shown);
        settings.setValue(key, shown);
    });
    action->setChecked(settings.value(key, true).toBool());
    return action;
}

} // namespace

QAction* MainWindow::addCommand(QMenu& menu, const QString& text, const QKeySequence& keys,
                                Needs needs, const std::function<void()>& run) {
    QAction* action = menu.addAction(text, keys, this, run);
    const auto enable = [this, action, needs] {
        action->setEnabled(needs == Needs::Model
                               ? !document_.modelName().empty()
                               : needs == Needs::Nothing || document_.hasProject());
    };
    connect(&document_, &Document::projectOpened, action, enable);
    connect(&document_, &Document::modelChanged, action, enable);
    enable();
    return action;
}

template <class Dialog>
void MainWindow::showToolWindow() {
    auto* dialog = findChild<Dialog*>();
    if (!dialog) {
        dialog = new Dialog(document_, this);
        connect(&document_, &Document::projectChanged, dialog, [this, dialog] {
            if (!document_.hasProject() || needsLicence(document_.project(), preferences_))
                dialog->close();
        });
    }
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
}

void MainWindow::addFileMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&File"));
    addCommand(menu, tr("&Open a folder…"), QKeySequence::Open, Needs::Nothing,
               [this] { opener_->askForFolder(); });
    addCommand(menu, tr("Open &slides…"), tr("Ctrl+Shift+O"), Needs::Nothing,
               [this] { opener_->askForSlides(); });
    addCommand(menu, tr("Open &feature files…"), {}, Needs::Nothing,
               [this] { opener_->askForFeatures(); });
    addCommand(menu, tr("Open the &demo"), {}, Needs::Nothing, [this] { opener_->openDemo(); });
    QMenu* recent = menu.addMenu(tr("Open &recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : preferences_.recent())
            recent->addAction(withoutMnemonic(path), this,
                              [=, this] { opener_->open({toPath(path)}); });
        recent->addSeparator();
        recent->addAction(tr("Forget these"), this, [this] { preferences_.clearRecent(); });
    });

    menu.addSeparator();
    name(addCommand(menu, tr("&Project: cases, scale and encoder…"), tr("Ctrl+,"), Needs::Project,
                    [this] { editProject(false); }),
         "editProject");
    addCommand(menu, tr("Load &labels…"), {}, Needs::Project, [this] { editProject(true); });
    addCommand(menu, tr("Save the project &as…"), QKeySequence::SaveAs, Needs::Project,
               [this] { opener_->askToSaveAs(); });
    menu.addSeparator();
    name(addCommand(menu, tr("&Export the view as a figure…"), tr("Ctrl+E"), Needs::Project,
                    [this] {
                        if (pages_->currentWidget() == cohort_)
                            cohort_->findChild<QAction*>("saveCharts")->trigger();
                        else
                            figureExport_->askToSave(casePage_->viewer().scene());
                    }),
         "exportFigure", "export");
    menu.addSeparator();
    addCommand(menu, tr("&Close the project"), tr("Ctrl+W"), Needs::Project,
               [this] { opener_->whenWorkMayStop([this] { document_.open({}); }); });
    addCommand(menu, tr("&Quit"), tr("Ctrl+Q"), Needs::Nothing, [this] { close(); });
}

void MainWindow::addEditMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&Edit"));
    QAction* undo = document_.undoStack().createUndoAction(this);
    QAction* redo = document_.undoStack().createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    menu.addActions({undo, redo});
    menu.addSeparator();
    addCommand(menu, tr("&Copy the view as a figure"), tr("Ctrl+Shift+C"), Needs::Project, [this] {
        if (pages_->currentWidget() == cohort_)
            cohort_->findChild<QAction*>("copyCharts")->trigger();
        else
            figureExport_->copyToClipboard(casePage_->viewer().scene());
    });
    menu.addSeparator();
    casePage_->viewer().addToolActionsTo(menu);
}

void MainWindow::addViewMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&View"));
    casePage_->viewer().addViewActionsTo(menu);
    addCommand(menu, tr("Sections in 3D…"), {}, Needs::Model,
               [this] { findings_->graph().showStack(); });
    menu.addSeparator();
    QSettings& settings = preferences_.settings();
    name(
        addPanelSwitch(menu, tr("Worklist"), tr("Shift+W"), worklist_, settings, "layout/worklist"),
        "showWorklist", "worklist");
    name(
        addPanelSwitch(menu, tr("Findings"), tr("Shift+A"), findings_, settings, "layout/findings"),
        "showFindings", "findings");
    addCommand(menu, tr("Full screen"), Qt::Key_F11, Needs::Nothing,
               [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });

    static constexpr auto themeKey = "theme";
    const auto apply = [&settings] {
        applyTheme(static_cast<Theme>(settings.value(themeKey).toInt()));
    };
    QMenu* themes = menu.addMenu(tr("Theme"));
    auto* group = new QActionGroup(themes);
    for (int theme = 0; const QString& text : {tr("As the system"), tr("Light"), tr("Dark")}) {
        QAction* action = themes->addAction(text, [theme, &settings, apply] {
            settings.setValue(themeKey, theme);
            apply();
        });
        action->setCheckable(true);
        action->setChecked(settings.value(themeKey).toInt() == theme++);
        group->addAction(action);
    }
    connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, apply);
    apply();
}

void MainWindow::addGoMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&Go"));
    name(addCommand(menu, tr("Previous case"), Qt::Key_PageUp, Needs::Project,
                    [this] { worklist_->step(-1); }),
         "previousCase", "up");
    name(addCommand(menu, tr("Next case"), Qt::Key_PageDown, Needs::Project,
                    [this] { worklist_->step(1); }),
         "nextCase", "down");
    addCommand(menu, tr("Search cases"), QKeySequence::Find, Needs::Project, [this] {
        findChild<QAction*>("showWorklist")->setChecked(true);
        worklist_->focusSearch();
    });
    menu.addSeparator();
    Gallery* gallery = &findings_->gallery();
    name(addCommand(menu, tr("Next patch in the gallery"), Qt::Key_J, Needs::Model,
                    [gallery] { gallery->step(1); }),
         "nextPatch");
    addCommand(menu, tr("Previous patch in the gallery"), Qt::Key_K, Needs::Model,
               [gallery] { gallery->step(-1); });
    addCommand(menu, tr("Highest or lowest patches"), Qt::Key_G, Needs::Model,
               [gallery] { gallery->switchEnd(); });
}

void MainWindow::addModelMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&Model"));
    name(addCommand(menu, tr("&Run on this case"), tr("Ctrl+R"), Needs::Model,
                    [this] { runShownCase(); }),
         "runCase");
    QAction* runAll = addCommand(menu, tr("Run on &all cases"), tr("Ctrl+Shift+R"), Needs::Model,
                                 [this] { withLicence([this] { runner_->runAll(); }); });
    name(runAll, "runAll");
    runAll->setIconText(tr("Run all"));
    menu.addSeparator();
    QAction* cohort = addCommand(menu, tr("Co&hort"), tr("Ctrl+H"), Needs::Model, [this] {
        const bool wanted = pages_->currentWidget() == splitter_;
        showCohort(false);
        if (wanted)
            withLicence([this] { showCohort(true); });
    });
    cohort->setCheckable(true);
    name(cohort, "showCohort");
    addCommand(menu, tr("Test r&esults…"), {}, Needs::Model,
               [this] { showToolWindow<ResultsDialog>(); });
    menu.addSeparator();
    const QAction* train = addCommand(menu, tr("&Train a model…"), {}, Needs::Project, [this] {
        withLicence([this] { showToolWindow<TrainingDialog>(); });
    });
    connect(&findings_->verdict(), &VerdictPanel::trainRequested, train, &QAction::trigger);
    addCommand(menu, tr("&Compare models…"), {}, Needs::Project,
               [this] { withLicence([this] { showToolWindow<ComparisonDialog>(); }); });
    addCommand(menu, tr("A&dd a model or checkpoint…"), {}, Needs::Project,
               [this] { AddModelDialog::ask(document_, this); });
}

void MainWindow::addHelpMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&Help"));
    addCommand(menu, tr("&Commands and keys…"), tr("Ctrl+L"), Needs::Nothing,
               [this] { openDialog(new CommandList(*menuBar(), this)); });
    addCommand(menu, tr("&About Stainscope"), {}, Needs::Nothing, [this] {
        auto* about = new QMessageBox(
            QMessageBox::NoIcon, tr("About"),
            tr("Stainscope %1\n\nFor research use only: it is not a medical device.\n"
               "Free software under the GNU General Public License, version 3.")
                .arg(QCoreApplication::applicationVersion()),
            QMessageBox::Close, this);
        about->setIconPixmap(applicationIcon().pixmap(QSize(64, 64), devicePixelRatio()));
        openDialog(about);
    });
}

void MainWindow::fillToolBar() {
    const auto add = [this](std::initializer_list<const char*> names) {
        for (const char* objectName : names)
            toolBar_->addAction(findChild<QAction*>(objectName));
    };
    add({"showWorklist", "previousCase", "nextCase"});
    toolBar_->addSeparator();
    casePage_->viewer().addActionsTo(*toolBar_);
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    toolBar_->addWidget(gap);
    add({"runAll", "showCohort", "exportFigure", "showFindings"});
}

} // namespace stainscope
