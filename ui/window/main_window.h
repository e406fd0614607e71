#pragma once

#include "ui/document/analysis_runner.h"
#include "ui/document/preferences.h"
#include "ui/window/workbench.h"

#include <QMainWindow>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolBar>

#include <functional>
#include <map>

namespace stainscope {

class CasePage;
class Findings;
class MessageBar;
class ProjectOpener;
class SidePanel;
class Worklist;

/// The worklist, the case and the side panel; or with nothing open, the welcome page.
class MainWindow : public QMainWindow, public Workbench {
    Q_OBJECT

public:
    /// Both must outlive the window.
    MainWindow(Document& document, Preferences& preferences);

    [[nodiscard]] ProjectOpener& opener() const { return *opener_; }
    /// Whether nothing is being worked out or read, so that the picture is final.
    [[nodiscard]] bool isSettled() const;

    // In main_window_workbench.cpp.
    [[nodiscard]] Document& document() const override { return document_; }
    [[nodiscard]] Preferences& preferences() const override { return preferences_; }
    [[nodiscard]] AnalysisRunner& runner() const override { return *runner_; }
    [[nodiscard]] CaseViewer& viewer() const override;
    [[nodiscard]] QWidget* frame() override { return this; }
    [[nodiscard]] QWidget* coveringPage() const override;
    [[nodiscard]] QMenu& menu(Menu which) const override { return *menus_.at(which); }
    using Workbench::addCommand;
    QAction* addCommand(QMenu& menu, Command command) override;
    void addButton(QAction* action) override;
    void addPanel(const QString& title, QWidget* panel) override;
    void showPanel(QWidget* part) override;
    void showToolWindow(const QString& name, Needs needs,
                        const std::function<QDialog*()>& make) override;
    void tell(const QString& news) override;
    void warn(const QString& problem) override;
    void withLicence(const std::function<void()>& proceed) override;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    void wire();
    void followReading();
    void restoreLayout();
    void showProject();
    /// withLicence(), if the chosen model uses the encoder.
    void withModelsLicence(const std::function<void()>& proceed);
    void runShownCase();
    void askForMpp(std::size_t slide);
    void editProject(bool askForLabels);
    void showCohort(bool shown);

    [[nodiscard]] bool has(Needs needs) const;
    /// Calls `react` whenever has() may have changed, while `receiver` lives.
    void followNeeds(const QObject* receiver, const std::function<void()>& react);
    /// `focus` gets the keyboard when the tab's key is pressed.
    void addTab(const QString& title, QWidget* page, QWidget* focus);

    // In main_window_menus.cpp.
    void makeMenus();
    void addFileCommands();
    void addEditCommands();
    void addViewCommands();
    void addGoCommands();
    void addModelCommands();
    void addHelpCommands();
    void startToolBar();
    void endToolBar();

    Document& document_;
    Preferences& preferences_;
    AnalysisRunner* runner_;
    ProjectOpener* opener_;
    MessageBar* messages_;
    Worklist* worklist_;
    CasePage* casePage_;
    Findings* findings_;
    SidePanel* side_;
    /// Null until it is first shown.
    QWidget* cohort_ = nullptr;
    QStackedWidget* pages_ = new QStackedWidget;
    QSplitter* splitter_ = new QSplitter;
    QToolBar* toolBar_ = new QToolBar;
    /// Features' buttons go before it.
    QAction* toolBarGap_ = nullptr;
    std::map<Menu, QMenu*> menus_;
    QMenu* panelsMenu_ = nullptr;
};

} // namespace stainscope
