#pragma once

#include "ui/viewer/edit_tools.h"
#include "ui/viewer/navigator.h"
#include "ui/viewer/view_state.h"

#include <QObject>

#include <optional>

class QMouseEvent;

namespace stainscope {

/// Decides what a press, drag or click of the mouse means.
class PointerInput : public QObject {
    Q_OBJECT

public:
    PointerInput(ViewState& state, Navigator& navigator, EditTools& tools)
        : state_(state), navigator_(navigator), tools_(tools) {}

    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    void doubleClick(const QMouseEvent& event);
    void leave() { position_.reset(); }
    /// Ends a drag without its effect.
    void abandon() { drag_ = Drag::None; }

    /// While Space is held, every tool pans.
    void setSpaceHeld(bool isHeld) { isSpaceHeld_ = isHeld; }

    [[nodiscard]] std::optional<QPointF> position() const { return position_; }
    [[nodiscard]] Qt::CursorShape cursor() const;

Q_SIGNALS:
    void clicked(std::size_t slide, stainscope::SlidePoint point);
    void nodeClicked(std::size_t node);
    void mppRequested(std::size_t slide);

private:
    /// A press is Undecided between a click and a pan until the pointer has moved.
    enum class Drag { None, Undecided, Pan, Turn, Overview, Mixing, Drawing, Taken };

    [[nodiscard]] Drag dragFor(const QMouseEvent& event, std::size_t pane) const;
    [[nodiscard]] PanePointer pointerOn(std::size_t pane, const QMouseEvent& event) const;
    void follow(QPointF from, QPointF to);
    void click(const QMouseEvent& event, std::size_t pane);
    void selectPatch(std::size_t pane, QPointF position);
    void toggleMaximised();

    ViewState& state_;
    Navigator& navigator_;
    EditTools& tools_;

    Drag drag_ = Drag::None;
    /// The tool that has a Taken drag.
    std::shared_ptr<PointerTool> taker_;
    bool isStill_ = true;
    /// Whose pane the drag began in.
    std::size_t slide_ = 0;
    QPointF last_;
    std::optional<QPointF> position_;
    bool isSpaceHeld_ = false;
};

} // namespace stainscope
