// The window's own commands. Those of features come through addFeatures().

#include "core/io/files.h"
#include "ui/graph/graph_panel.h"
#include "ui/project/add_model.h"
#include "ui/project/project_opener.h"
#include "ui/review/findings.h"
#include "ui/review/gallery.h"
#include "ui/review/label_images_dialog.h"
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
#include "ui/window/side_panel.h"
#include "ui/window/theme.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QStyleHints>
#include <QToolButton>

namespace stainscope {

namespace {

void makePanelSwitch(QAction* action, QWidget* panel, QSettings& settings, const QString& key) {
    action->setCheckable(true);
    action->setChecked(true);
    QObject::connect(action, &QAction::toggled, panel, [panel, &settings, key](bool shown) {
        panel->setVisible(shown);
        settings.setValue(key, shown);
    });
    action->setChecked(settings.value(key, true).toBool());
}

template <class Dialog>
void showRunDialog(Workbench& bench) {
    bench.showToolWindow(Dialog::staticMetaObject.className(), Workbench::Needs::Labels, [&bench] {
        auto* dialog = new Dialog(bench.document(), bench.frame());
        dialog->setLicenceGate([&bench](const auto& proceed) { bench.withLicence(proceed); });
        return dialog;
    });
}

} // namespace

void MainWindow::makeMenus() {
    for (const auto& [which, title] : {std::pair(Menu::File, tr("&File")),
                                       {Menu::Edit, tr("&Edit")},
                                       {Menu::View, tr("&View")},
                                       {Menu::Go, tr("&Go")},
                                       {Menu::Reading, tr("&Reading")},
                                       {Menu::Annotate, tr("&Annotate")},
                                       {Menu::Measure, tr("Mea&sure")},
                                       {Menu::Model, tr("&Model")},
                                       {Menu::Export, tr("E&xport")},
                                       {Menu::Help, tr("&Help")}})
        menus_[which] = menuBar()->addMenu(title);
    addFileCommands();
    addEditCommands();
    addViewCommands();
    addGoCommands();
    addModelCommands();
    addHelpCommands();
}

void MainWindow::addFileCommands() {
    QMenu& file = menu(Menu::File);
    addCommand(file, {"openFolder", tr("&Open a folder…"), QKeySequence::Open, Needs::Nothing,
                      [this] { opener_->askForFolder(); }});
    addCommand(file, {"openSlides", tr("Open &slides…"), tr("Ctrl+Shift+O"), Needs::Nothing,
                      [this] { opener_->askForSlides(); }});
    addCommand(file, {.name = "openFeatures",
                      .text = tr("Open &feature files…"),
                      .needs = Needs::Nothing,
                      .run = [this] { opener_->askForFeatures(); }});
    addCommand(file, {.name = "openDemo",
                      .text = tr("Open the &demo"),
                      .needs = Needs::Nothing,
                      .run = [this] { opener_->openDemo(); }});
    QMenu* recent = file.addMenu(tr("Open &recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : preferences_.recent())
            recent->addAction(withoutMnemonic(path), this,
                              [=, this] { opener_->open({toPath(path)}); });
        recent->addSeparator();
        recent->addAction(tr("Forget these"), this, [this] { preferences_.clearRecent(); });
    });

    file.addSeparator();
    addCommand(file, {"editProject", tr("&Project: cases, scale and encoder…"), tr("Ctrl+,"),
                      Needs::Project, [this] { editProject(false); }});
    addCommand(file, {.name = "loadLabels", .text = tr("Load &labels…"), .run = [this] {
                          editProject(true);
                      }});
    addCommand(file, {"saveAs", tr("Save the project &as…"), QKeySequence::SaveAs, Needs::Project,
                      [this] { opener_->askToSaveAs(); }});
    file.addSeparator();
    addCommand(file, {"closeProject", tr("&Close the project"), tr("Ctrl+W"), Needs::Project,
                      [this] { opener_->whenWorkMayStop([this] { document_.open({}); }); }});
    addCommand(file, {"quit", tr("&Quit"), tr("Ctrl+Q"), Needs::Nothing, [this] { close(); }});
}

void MainWindow::addEditCommands() {
    QAction* undo = document_.undoStack().createUndoAction(this);
    QAction* redo = document_.undoStack().createRedoAction(this);
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    menu(Menu::Edit).addActions({undo, redo});
    menu(Menu::Edit).addSeparator();
    viewer().addToolActionsTo(menu(Menu::Edit));
}

void MainWindow::addViewCommands() {
    QMenu& view = menu(Menu::View);
    viewer().addViewActionsTo(view);
    addCommand(view, {.name = "showStack",
                      .text = tr("Sections in 3D…"),
                      .needs = Needs::Analysis,
                      .run = [this] { findings_->graph().showStack(); }});
    addCommand(view, {.name = "showLabelImages",
                      .text = tr("Label and macro images…"),
                      .needs = Needs::Case,
                      .run = [this] { openDialog(new LabelImagesDialog(document_, this)); }});
    view.addSeparator();
    QSettings& settings = preferences_.settings();
    makePanelSwitch(addCommand(view, {"showWorklist", tr("Worklist"), tr("Shift+W"), Needs::Nothing,
                                      nullptr, "worklist"}),
                    worklist_, settings, "layout/worklist");
    makePanelSwitch(addCommand(view, {"showFindings", tr("Side panel"), tr("Shift+A"),
                                      Needs::Nothing, nullptr, "findings"}),
                    side_, settings, "layout/findings");
    addCommand(view, {"fullScreen", tr("Full screen"), Qt::Key_F11, Needs::Nothing,
                      [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); }});

    static constexpr auto themeKey = "theme";
    const auto apply = [&settings] {
        applyTheme(static_cast<Theme>(settings.value(themeKey).toInt()));
    };
    QMenu* themes = view.addMenu(tr("Theme"));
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

void MainWindow::addGoCommands() {
    QMenu& go = menu(Menu::Go);
    addCommand(go, {"previousCase", tr("Previous case"), Qt::Key_PageUp, Needs::Project,
                    [this] { worklist_->step(-1); }, "up"});
    addCommand(go, {"nextCase", tr("Next case"), Qt::Key_PageDown, Needs::Project,
                    [this] { worklist_->step(1); }, "down"});
    addCommand(go, {"nextUnread", tr("Next unread case"), tr("Ctrl+N"), Needs::Project, [this] {
                        if (!worklist_->stepToUnread())
                            tell(tr("You have read every case in the list."));
                    }});
    addCommand(go, {"searchCases", tr("Search cases"), QKeySequence::Find, Needs::Project, [this] {
                        findChild<QAction*>("showWorklist")->setChecked(true);
                        worklist_->focusSearch();
                    }});
    go.addSeparator();
    Gallery* gallery = &findings_->gallery();
    addCommand(go, {"nextPatch", tr("Next in the gallery"), Qt::Key_J, Needs::Analysis,
                    [gallery] { gallery->step(1); }});
    addCommand(go, {"previousPatch", tr("Previous in the gallery"), Qt::Key_K, Needs::Analysis,
                    [gallery] { gallery->step(-1); }});
    addCommand(go, {"otherPatches", tr("Highest or lowest in the gallery"), Qt::Key_G,
                    Needs::Analysis, [gallery] { gallery->switchEnd(); }});
    go.addSeparator();
    panelsMenu_ = go.addMenu(tr("Panel"));
}

void MainWindow::addModelCommands() {
    QMenu& model = menu(Menu::Model);
    addCommand(model, {"runCase", tr("&Run on this case"), tr("Ctrl+R"), Needs::Model,
                       [this] { runShownCase(); }});
    addCommand(model, {"runAll", tr("Run on &all cases"), tr("Ctrl+Shift+R"), Needs::Model,
                       [this] { withModelsLicence([this] { runner_->runAll(); }); }})
        ->setIconText(tr("Run all"));
    model.addSeparator();
    const auto switchCohort = [this] {
        const bool wanted = !coveringPage();
        showCohort(false);
        if (wanted)
            withModelsLicence([this] { showCohort(true); });
    };
    addCommand(model, {"showCohort", tr("Co&hort"), tr("Ctrl+H"), Needs::Cohort, switchCohort})
        ->setCheckable(true);
    const auto showResults = [this] {
        showToolWindow("results", Needs::Labels, [this] { return new ResultsDialog(document_); });
    };
    addCommand(model, {"showResults", tr("Test r&esults…"), {}, Needs::Cohort, showResults});
    model.addSeparator();
    const QAction* train = addCommand(
        model,
        {.name = "train", .text = tr("&Train a model…"), .needs = Needs::Labels, .run = [this] {
             showRunDialog<TrainingDialog>(*this);
         }});
    connect(&findings_->verdict(), &VerdictPanel::trainRequested, train, &QAction::trigger);
    addCommand(model, {.name = "compareModels",
                       .text = tr("&Compare models…"),
                       .needs = Needs::Labels,
                       .run = [this] { showRunDialog<ComparisonDialog>(*this); }});
    addCommand(model, {.name = "addModel",
                       .text = tr("A&dd a model or checkpoint…"),
                       .run = [this] { AddModelDialog::ask(document_, this); }});
}

void MainWindow::addHelpCommands() {
    addCommand(Menu::Help, {"listCommands", tr("&Commands and keys…"), tr("Ctrl+L"), Needs::Nothing,
                            [this] { openDialog(new CommandList(*menuBar(), this)); }});
    const auto showAbout = [this] {
        auto* about = new QMessageBox(
            QMessageBox::NoIcon, tr("About"),
            tr("Stainscope %1\n\nFor research use only: it is not a medical device.\n"
               "Free software under the GNU General Public License, version 3.")
                .arg(QCoreApplication::applicationVersion()),
            QMessageBox::Close, this);
        about->setIconPixmap(applicationIcon().pixmap(QSize(64, 64), devicePixelRatio()));
        openDialog(about);
    };
    addCommand(Menu::Help, {"about", tr("&About Stainscope"), {}, Needs::Nothing, showAbout});
}

void MainWindow::startToolBar() {
    for (const char* name : {"showWorklist", "previousCase", "nextCase"})
        toolBar_->addAction(findChild<QAction*>(name));
    toolBar_->addSeparator();
    viewer().addActionsTo(*toolBar_);
    toolBar_->addSeparator();
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    toolBarGap_ = toolBar_->addWidget(gap);
}

void MainWindow::endToolBar() {
    for (const char* name : {"readBlind", "runAll", "showCohort", "exportFigure", "showFindings"})
        toolBar_->addAction(findChild<QAction*>(name));
    // The mode changes what the whole window shows, so an icon alone is too little.
    static_cast<QToolButton*>(toolBar_->widgetForAction(findChild<QAction*>("readBlind")))
        ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

} // namespace stainscope
