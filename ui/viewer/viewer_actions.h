#pragma once

#include "ui/viewer/edit_tools.h"
#include "ui/viewer/navigator.h"
#include "ui/viewer/view_state.h"

#include <QAction>
#include <QList>
#include <QObject>

#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace stainscope {

/// The viewer's commands, with their keys. Each has an object name, and follows the state.
class ViewerActions : public QObject {
    Q_OBJECT

public:
    ViewerActions(QWidget& viewer, ViewState& state, Navigator& navigator, EditTools& tools);

    [[nodiscard]] const QList<QAction*>& view() const { return view_; }
    [[nodiscard]] const QList<QAction*>& tools() const { return toolMenu_; }
    [[nodiscard]] QList<QAction*> forToolBar() const;
    /// Those that act on the active pane.
    [[nodiscard]] QList<QAction*> forPane() const;

Q_SIGNALS:
    void mppRequested(std::size_t slide);

private:
    using Test = std::function<bool()>;

    struct Command {
        QString name;
        QString text;
        QList<QKeySequence> keys;
        std::function<void()> run;
        /// Empty for a command that has no tick, or that any open case allows.
        Test isOn{};
        Test isPossible{};
        QString buttonText{};
    };

    QAction* add(Command command);
    QAction* addToggle(const char* name, const QString& text, QList<QKeySequence> keys,
                       bool ViewOptions::* option, Test isPossible = {},
                       const QString& buttonText = {});
    QAction* separator();
    QAction* submenu(const char* name, const QString& title, const QList<QAction*>& actions);
    /// A tick for each slide, made when the menu opens.
    QAction* slideMenu(const QString& title, std::function<bool(std::size_t)> isOn,
                       std::function<bool(std::size_t)> isPossible,
                       std::function<void(std::size_t)> choose);
    [[nodiscard]] QList<QAction*> named(std::initializer_list<const char*> names) const;

    void addZoom();
    void addRotation();
    void addLayout();
    void addComparison();
    void addTools();
    void refresh();

    [[nodiscard]] std::size_t active() const { return state_.options().activeSlide; }
    [[nodiscard]] bool canBeGuest(std::size_t slide) const;
    [[nodiscard]] std::optional<std::size_t> guestFrom(std::size_t first) const;
    void compare(Mixing mixing, std::size_t firstGuest);

    QWidget& viewer_;
    ViewState& state_;
    Navigator& navigator_;
    EditTools& tools_;

    std::vector<std::pair<QAction*, Command>> commands_;
    QList<QAction*> view_;
    QList<QAction*> toolMenu_;
};

} // namespace stainscope
