#pragma once

#include "viz/view/overlay.h"

#include <QString>

#include <optional>

class QKeyEvent;
class QMenu;

namespace stainscope {

/// The pointer over a pane's tissue, in the viewer's coordinates.
struct PanePointer {
    PaneGeometry pane;
    QPointF position;
    Qt::KeyboardModifiers modifiers{};

    [[nodiscard]] SlidePoint onSlide() const {
        return pane.toScreen.inverse()(toScreenPoint(position));
    }
};

/// Gives the left button and some keys a meaning in the viewer. Where a member returns false, the
/// next tool is asked, and at last the viewer pans, zooms or selects a patch.
class PointerTool {
public:
    virtual ~PointerTool() = default;

    /// True takes the drag: drag() and release() follow, in the pane where it began.
    virtual bool press(const PanePointer& /*pointer*/) { return false; }
    virtual void drag(const PanePointer& /*pointer*/) {}
    virtual void release(const PanePointer& /*pointer*/) {}
    /// If the pointer stayed put, unless the tool in hand took the press.
    virtual bool click(const PanePointer& /*pointer*/) { return false; }
    virtual bool doubleClick(const PanePointer& /*pointer*/) { return false; }
    virtual void hover(const PanePointer& /*pointer*/) {}
    /// Keys that are no action's shortcut. An Esc that is left over puts the tool down.
    virtual bool key(const QKeyEvent& /*event*/) { return false; }
    virtual void addToContextMenu(QMenu& /*menu*/, const PanePointer& /*pointer*/) {}
    /// Drops what is half done: another tool or another case has been taken up.
    virtual void abandon() {}

    [[nodiscard]] virtual std::optional<Qt::CursorShape>
    cursor(const PanePointer& /*pointer*/) const {
        return {};
    }
    /// A line at the foot of the viewer.
    [[nodiscard]] virtual QString hint() const { return {}; }
    /// What follows the pointer, clipped to the pane. It is painted after every input, and is in no
    /// figure. What stays belongs in an Overlay.
    virtual void paint(QPainter& /*painter*/, const PaneGeometry& /*pane*/) const {}
};

} // namespace stainscope
