#pragma once

#include <QKeySequence>
#include <QString>

#include <functional>

class QAction;
class QDialog;
class QMenu;
class QWidget;

namespace stainscope {

class AnalysisRunner;
class CaseViewer;
class Document;
class Preferences;

/// The window as a feature sees it. Each feature has one function, `addX(Workbench&)`, that the
/// window calls while it is being made.
class Workbench {
public:
    enum class Menu { File, Edit, View, Go, Annotate, Measure, Reading, Model, Export, Help };

    /// What a command needs to be enabled.
    enum class Needs {
        /// The window never touches its `enabled`, so the feature may.
        Nothing,
        Project,
        /// A case whose slides have opened.
        Case,
        /// A chosen model, even one that blind reading hides.
        Model,
        /// The shown case's analysis.
        Analysis,
        /// A project in which blind reading hides no case: for all that uses the cohort's labels.
        Labels,
        /// That, and a model: for all that shows its answers over the cohort.
        Cohort,
    };

    struct Command {
        /// The object name, by which tests find the action.
        QString name;
        QString text;
        QKeySequence keys;
        Needs needs = Needs::Project;
        std::function<void()> run;
        /// In resources/icons, for a command that gets a button.
        QString icon{};
    };

    virtual ~Workbench() = default;

    [[nodiscard]] virtual Document& document() const = 0;
    [[nodiscard]] virtual Preferences& preferences() const = 0;
    [[nodiscard]] virtual AnalysisRunner& runner() const = 0;
    [[nodiscard]] virtual CaseViewer& viewer() const = 0;
    /// The parent of a feature's dialogs and objects. Its findChild() reaches earlier features.
    [[nodiscard]] virtual QWidget* frame() = 0;
    /// What stands in place of the slides, such as the cohort's charts, or else null.
    [[nodiscard]] virtual QWidget* coveringPage() const = 0;

    /// For separators, submenus and ready-made actions.
    [[nodiscard]] virtual QMenu& menu(Menu which) const = 0;
    virtual QAction* addCommand(QMenu& menu, Command command) = 0;
    QAction* addCommand(Menu which, Command command) {
        return addCommand(menu(which), std::move(command));
    }
    /// In the tool bar, which has room for few.
    virtual void addButton(QAction* action) = 0;

    /// A tab on the right, 320 px wide at least, with a key of its own. The window gives it margins
    /// and scrolls it, and its focus proxy gets the keyboard when the key is pressed.
    virtual void addPanel(const QString& title, QWidget* panel) = 0;
    /// Brings up the tab that holds `part`.
    virtual void showPanel(QWidget* part) = 0;
    /// A window beside the main one. It is made at first use and kept, and it closes when `needs`
    /// is no longer met.
    virtual void showToolWindow(const QString& name, Needs needs,
                                const std::function<QDialog*()>& make) = 0;

    /// For a few seconds, in the status bar.
    virtual void tell(const QString& news) = 0;
    /// Above the panes, until it is dismissed.
    virtual void warn(const QString& problem) = 0;
    /// For work that may download the encoder: first shows its licence, unless that was accepted.
    virtual void withLicence(const std::function<void()>& proceed) = 0;
};

} // namespace stainscope
