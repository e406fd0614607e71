#include "ui/viewer/viewer_actions.h"

#include "ui/widgets/text.h"

#include <QMenu>
#include <QWidget>

#include <utility>

namespace stainscope {

ViewerActions::ViewerActions(QWidget& viewer, ViewState& state, Navigator& navigator,
                             EditTools& tools)
    : viewer_(viewer), state_(state), navigator_(navigator), tools_(tools) {
    addZoom();
    addRotation();
    addLayout();
    addComparison();
    addTools();
    connect(&state, &ViewState::laidOut, this, &ViewerActions::refresh);
    connect(&tools, &EditTools::changed, this, &ViewerActions::refresh);
    refresh();
}

QList<QAction*> ViewerActions::forToolBar() const {
    return named({"zoomToFit", "objective1", "objective2", "objective4", "objective10",
                  "objective20", "objective40", "lockPanes", "nextMixing", "showTissueMask"});
}

QList<QAction*> ViewerActions::forPane() const {
    return named({"maximisePane", "lockPanes", "comparisonMenu", "setMpp"});
}

QList<QAction*> ViewerActions::named(std::initializer_list<const char*> names) const {
    QList<QAction*> actions;
    for (const char* name : names)
        actions << viewer_.findChild<QAction*>(name);
    return actions;
}

QAction* ViewerActions::add(Command command) {
    QAction* action = viewer_.addAction(command.text);
    action->setObjectName(command.name);
    action->setShortcuts(command.keys);
    action->setCheckable(command.isOn != nullptr);
    if (!command.keys.isEmpty())
        action->setToolTip(QString("%1 (%2)").arg(
            action->toolTip(), command.keys.front().toString(QKeySequence::NativeText)));
    if (!command.buttonText.isEmpty())
        action->setIconText(command.buttonText);
    connect(action, &QAction::triggered, this, [this, run = command.run] {
        run();
        refresh();
    });
    commands_.emplace_back(action, std::move(command));
    return action;
}

QAction* ViewerActions::addToggle(const char* name, const QString& text, QList<QKeySequence> keys,
                                  bool ViewOptions::* option, Test isPossible,
                                  const QString& buttonText) {
    const auto flip = [option](ViewOptions& options) { options.*option = !(options.*option); };
    return add({name, text, std::move(keys), [this, flip] { state_.changeOptions(flip); },
                [this, option] { return state_.options().*option; }, std::move(isPossible),
                buttonText});
}

QAction* ViewerActions::separator() {
    auto* action = new QAction(this);
    action->setSeparator(true);
    return action;
}

QAction* ViewerActions::submenu(const char* name, const QString& title,
                                const QList<QAction*>& actions) {
    auto* menu = new QMenu(title, &viewer_);
    menu->addActions(actions);
    menu->menuAction()->setObjectName(name);
    return menu->menuAction();
}

QAction* ViewerActions::slideMenu(const QString& title, std::function<bool(std::size_t)> isOn,
                                  std::function<bool(std::size_t)> isPossible,
                                  std::function<void(std::size_t)> choose) {
    auto* menu = new QMenu(title, &viewer_);
    const auto fill = [this, menu, isOn = std::move(isOn), isPossible = std::move(isPossible),
                       choose = std::move(choose)] {
        menu->clear();
        for (std::size_t slide = 0; slide < state_.slides().size(); ++slide) {
            QAction* action = menu->addAction(
                withoutMnemonic(QString::fromStdString(state_.slides()[slide].entry.stain)),
                [choose, slide] { choose(slide); });
            action->setCheckable(true);
            action->setChecked(isOn(slide));
            action->setEnabled(isPossible(slide));
        }
    };
    connect(menu, &QMenu::aboutToShow, this, fill);
    return menu->menuAction();
}

void ViewerActions::refresh() {
    for (const auto& [action, command] : commands_) {
        action->setEnabled(!state_.slides().empty() &&
                           (!command.isPossible || command.isPossible()));
        if (command.isOn)
            action->setChecked(command.isOn());
    }
}

} // namespace stainscope
