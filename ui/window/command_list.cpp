#include "ui/window/command_list.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QShortcut>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace stainscope {

namespace {

void listCommands(QTreeWidget& list, const QList<QAction*>& actions, const QString& path) {
    for (QAction* action : actions) {
        const QString name = path + QAction(action->text()).iconText();
        if (action->menu()) {
            listCommands(list, action->menu()->actions(), name + " › ");
        } else if (!action->isSeparator() && action->isEnabled()) {
            auto* item = new QTreeWidgetItem(
                &list, {name, action->shortcut().toString(QKeySequence::NativeText)});
            item->setData(0, Qt::UserRole, QVariant::fromValue(action));
        }
    }
}

} // namespace

CommandList::CommandList(const QMenuBar& menus, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Commands and keys"));
    resize(540, 520);
    auto* search = new QLineEdit;
    search->setPlaceholderText(tr("Type to find a command"));
    search->setAccessibleName(tr("Search commands"));
    auto* list = new QTreeWidget;
    list->setAccessibleName(tr("Commands"));
    list->setHeaderLabels({tr("Command"), tr("Keys")});
    list->setRootIsDecorated(false);
    list->header()->setStretchLastSection(false);
    list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    listCommands(*list, menus.actions(), {});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(search);
    layout->addWidget(list);

    const auto run = [this](const QTreeWidgetItem* item) {
        if (!item)
            return;
        QMetaObject::invokeMethod(item->data(0, Qt::UserRole).value<QAction*>(), &QAction::trigger,
                                  Qt::QueuedConnection);
        accept();
    };
    connect(search, &QLineEdit::textChanged, list, [list](const QString& text) {
        const auto matches = list->findItems(text, Qt::MatchContains);
        for (int row = 0; row < list->topLevelItemCount(); ++row)
            list->topLevelItem(row)->setHidden(!matches.contains(list->topLevelItem(row)));
        list->setCurrentItem(matches.value(0));
    });
    new QShortcut(Qt::Key_Down, search, [list] { list->setFocus(); }, Qt::WidgetShortcut);
    connect(search, &QLineEdit::returnPressed, this, [list, run] { run(list->currentItem()); });
    connect(list, &QTreeWidget::itemActivated, this, run);
}

} // namespace stainscope
