// The members of MainWindow that features call.

#include "ui/project/licence_dialog.h"
#include "ui/review/case_page.h"
#include "ui/review/findings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/scrolled.h"
#include "ui/window/main_window.h"
#include "ui/window/message_bar.h"
#include "ui/window/side_panel.h"

#include <QDialog>
#include <QMenu>
#include <QStatusBar>

#include <utility>

namespace stainscope {

CaseViewer& MainWindow::viewer() const {
    return casePage_->viewer();
}

QWidget* MainWindow::coveringPage() const {
    return pages_->currentWidget() == cohort_ ? cohort_ : nullptr;
}

bool MainWindow::has(Needs needs) const {
    switch (needs) {
    case Needs::Nothing:
        return true;
    case Needs::Project:
        return document_.hasProject();
    case Needs::Case:
        return !document_.slides().slides.empty();
    case Needs::Model:
        return !document_.chosenModelName().empty();
    case Needs::Analysis:
        return document_.analysis() != nullptr;
    case Needs::Labels:
        return document_.hasProject() && !document_.hidesAnyCase();
    case Needs::Cohort:
        return !document_.modelName().empty();
    }
    std::unreachable();
}

void MainWindow::followNeeds(const QObject* receiver, const std::function<void()>& react) {
    for (const auto signal : {&Document::projectChanged, &Document::slidesChanged,
                              &Document::modelChanged, &Document::analysisChanged})
        connect(&document_, signal, receiver, react);
}

QAction* MainWindow::addCommand(QMenu& menu, Command command) {
    QAction* action = menu.addAction(command.text, command.keys);
    action->setObjectName(command.name);
    action->setIconVisibleInMenu(false);
    if (!command.icon.isEmpty())
        action->setIcon(themedIcon(command.icon));
    if (!command.keys.isEmpty())
        action->setToolTip(
            tr("%1 (%2)").arg(action->toolTip(), command.keys.toString(QKeySequence::NativeText)));
    if (command.run)
        connect(action, &QAction::triggered, this, std::move(command.run));
    if (const Needs needs = command.needs; needs != Needs::Nothing) {
        followNeeds(action, [this, action, needs] { action->setEnabled(has(needs)); });
        action->setEnabled(has(needs));
    }
    return action;
}

void MainWindow::addButton(QAction* action) {
    toolBar_->insertAction(toolBarGap_, action);
}

void MainWindow::addPanel(const QString& title, QWidget* panel) {
    addTab(title, scrolled(panel), panel);
}

void MainWindow::addTab(const QString& title, QWidget* page, QWidget* focus) {
    const int tab = side_->addTab(page, title);
    const auto show = [this, page, focus] {
        showPanel(page);
        // Most keys belong to the slides, so a panel takes the keyboard only if it asks for it.
        (focus->focusProxy() ? focus : casePage_)->setFocus(Qt::ShortcutFocusReason);
    };
    const QAction* action =
        addCommand(*panelsMenu_, {.name = QString("showPanel%1").arg(tab + 1),
                                  .text = title,
                                  .keys = QKeyCombination(Qt::CTRL, Qt::Key(Qt::Key_1 + tab)),
                                  .run = show});
    side_->setTabToolTip(tab, action->toolTip());
}

void MainWindow::showPanel(QWidget* part) {
    showCohort(false);
    findChild<QAction*>("showFindings")->setChecked(true);
    side_->showTabOf(part);
    findings_->showTabOf(part);
}

void MainWindow::showToolWindow(const QString& name, Needs needs,
                                const std::function<QDialog*()>& make) {
    auto* dialog = findChild<QDialog*>(name, Qt::FindDirectChildrenOnly);
    if (!dialog) {
        dialog = make();
        dialog->setParent(this, dialog->windowFlags());
        dialog->setObjectName(name);
        followNeeds(dialog, [this, dialog, needs] {
            if (!has(needs))
                dialog->close();
        });
    }
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
}

void MainWindow::tell(const QString& news) {
    statusBar()->showMessage(news, 4000);
}

void MainWindow::warn(const QString& problem) {
    messages_->showProblem(problem);
}

void MainWindow::withLicence(const std::function<void()>& proceed) {
    withEncoderLicence(document_, preferences_, this, proceed);
}

} // namespace stainscope
