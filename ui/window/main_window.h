#pragma once

#include "ui/document/analysis_runner.h"
#include "ui/document/preferences.h"

#include <QMainWindow>
#include <QSplitter>
#include <QStackedWidget>
#include <QToolBar>

#include <functional>

namespace stainscope {

class CasePage;
class FigureExport;
class Findings;
class MessageBar;
class ProjectOpener;
class Worklist;

/// The worklist, the case and its findings; or with nothing open, the welcome page.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Both must outlive the window.
    MainWindow(Document& document, Preferences& preferences);

    [[nodiscard]] Document& document() const { return document_; }
    [[nodiscard]] AnalysisRunner& runner() const { return *runner_; }
    [[nodiscard]] ProjectOpener& opener() const { return *opener_; }
    /// Whether nothing is being worked out or read, so that the picture is final.
    [[nodiscard]] bool isSettled() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    void wire();
    void restoreLayout();
    void showProject();
    void runShownCase();
    void withLicence(const std::function<void()>& proceed);
    void askForMpp(std::size_t slide);
    void editProject(bool askForLabels);
    void showCohort(bool shown);

    // In main_window_menus.cpp.
    enum class Needs { Nothing, Project, Model };
    QAction* addCommand(QMenu& menu, const QString& text, const QKeySequence& keys, Needs needs,
                        const std::function<void()>& run);
    /// There is one of each, which stays with its job when it is closed.
    template <class Dialog>
    void showToolWindow();
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addGoMenu();
    void addModelMenu();
    void addHelpMenu();
    void fillToolBar();

    Document& document_;
    Preferences& preferences_;
    AnalysisRunner* runner_;
    ProjectOpener* opener_;
    FigureExport* figureExport_;
    MessageBar* messages_;
    Worklist* worklist_;
    CasePage* casePage_;
    Findings* findings_;
    /// Null until it is first shown.
    QWidget* cohort_ = nullptr;
    QStackedWidget* pages_ = new QStackedWidget;
    QSplitter* splitter_ = new QSplitter;
    QToolBar* toolBar_ = new QToolBar;
};

} // namespace stainscope
