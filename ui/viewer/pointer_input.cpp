#include "ui/viewer/pointer_input.h"

#include "ui/viewer/pane_controls.h"

#include <QLineF>
#include <QMouseEvent>

#include <utility>

namespace stainscope {
namespace {

/// In points. A hand wobbles this much in a click.
constexpr double clickSlack = 4;

} // namespace

PointerInput::Drag PointerInput::dragFor(const QMouseEvent& event, std::size_t pane) const {
    const QPointF at = event.position();
    if (event.button() == Qt::MiddleButton || isSpaceHeld_)
        return Drag::Pan;
    if (state_.scene().captionOf(pane).contains(at))
        return Drag::Undecided;
    if (const auto overview = overviewOf(state_, pane); overview && overview->frame.contains(at))
        return Drag::Overview;
    if (mixingHandle(state_, pane).contains(at))
        return Drag::Mixing;
    if (event.modifiers().testFlag(Qt::ShiftModifier))
        return Drag::Turn;
    return tools_.isDrawing() && !event.modifiers().testFlag(Qt::AltModifier) ? Drag::Drawing
                                                                              : Drag::Undecided;
}

PanePointer PointerInput::pointerOn(std::size_t pane, const QMouseEvent& event) const {
    return {state_.scene().geometryOf(pane), event.position(), event.modifiers()};
}

void PointerInput::press(const QMouseEvent& event) {
    const std::optional<std::size_t> pane = state_.paneAt(event.position());
    if (!pane || (event.button() != Qt::LeftButton && event.button() != Qt::MiddleButton))
        return;
    // A second button in the middle of a tool's drag would leave that without its end.
    if (drag_ == Drag::Taken && event.button() != Qt::LeftButton)
        return;
    slide_ = state_.scene().panes[*pane].slide;
    position_ = last_ = event.position();
    if (slide_ != state_.options().activeSlide)
        state_.changeOptions([&](ViewOptions& options) { options.activeSlide = slide_; });
    drag_ = dragFor(event, *pane);
    const PanePointer pointer = pointerOn(*pane, event);
    const bool isOffered = drag_ == Drag::Undecided && pointer.pane.frame.contains(last_);
    taker_ = isOffered ? tools_.offer(&PointerTool::press, pointer) : nullptr;
    isStill_ = true;
    if (taker_)
        drag_ = Drag::Taken;
    else if (drag_ == Drag::Drawing)
        tools_.press(state_.scene().geometryOf(*pane), last_);
    else if (drag_ == Drag::Overview || drag_ == Drag::Mixing)
        follow(last_, last_);
}

void PointerInput::move(const QMouseEvent& event) {
    const QPointF at = event.position();
    position_ = at;
    isStill_ = isStill_ && QLineF(last_, at).length() <= clickSlack;
    if (drag_ == Drag::Undecided && !isStill_)
        drag_ = Drag::Pan;
    if (const auto pane = state_.paneAt(at); pane && drag_ == Drag::None)
        for (const auto& tool : tools_.listening())
            tool->hover(pointerOn(*pane, event));
    if (drag_ == Drag::Taken) {
        if (const auto pane = state_.paneOf(slide_); pane && !isStill_)
            taker_->drag(pointerOn(*pane, event));
    } else if (drag_ == Drag::None || drag_ == Drag::Drawing) {
        tools_.move(at, drag_ == Drag::Drawing);
    } else if (drag_ != Drag::Undecided) {
        follow(std::exchange(last_, at), at);
    }
}

void PointerInput::follow(QPointF from, QPointF to) {
    const std::optional<std::size_t> pane = state_.paneOf(slide_);
    if (!pane)
        return;
    if (drag_ == Drag::Pan) {
        navigator_.pan(slide_, to - from);
    } else if (drag_ == Drag::Turn) {
        const QPointF middle = state_.scene().geometryOf(*pane).frame.center();
        navigator_.zoomAndTurn(slide_, 1, QLineF(middle, to).angleTo(QLineF(middle, from)));
    } else if (drag_ == Drag::Mixing) {
        const double amount = mixingAmountAt(state_, *pane, to.x());
        state_.changeOptions([&](ViewOptions& options) { options.comparison.amount = amount; });
    } else if (const std::optional<Overview> overview = overviewOf(state_, *pane)) {
        Camera camera = state_.camera(slide_);
        camera.centre = overview->camera.toScreen(overview->frame).inverse()(toScreenPoint(to));
        state_.setCamera(slide_, camera);
    }
}

void PointerInput::release(const QMouseEvent& event) {
    if (drag_ == Drag::Taken && event.button() != Qt::LeftButton)
        return;
    const Drag drag = std::exchange(drag_, Drag::None);
    const std::optional<std::size_t> pane = state_.paneOf(slide_);
    const bool isClick = drag == Drag::Undecided ||
                         (drag == Drag::Taken && isStill_ && taker_.get() != tools_.inHand());
    if (drag == Drag::Drawing)
        tools_.release(event.position());
    else if (pane && drag == Drag::Taken)
        taker_->release(pointerOn(*pane, event));
    else if (drag == Drag::Taken)
        taker_->abandon();
    if (pane && isClick)
        click(event, *pane);
}

void PointerInput::click(const QMouseEvent& event, std::size_t pane) {
    const PaneGeometry geometry = state_.scene().geometryOf(pane);
    const CaseSlide& slide = state_.slides()[slide_];
    const bool withAlt = event.modifiers().testFlag(Qt::AltModifier);
    if (maximiseButton(state_.scene(), pane).contains(last_)) {
        toggleMaximised();
    } else if (state_.scene().captionOf(pane).contains(last_)) {
        if (slide.slide && !slide.mpp)
            Q_EMIT mppRequested(slide_);
    } else if (const auto removal = withAlt ? tools_.removalAt(geometry, last_) : std::nullopt) {
        Q_EMIT tools_.editRequested(*removal);
    } else if (!tools_.offer(&PointerTool::click, pointerOn(pane, event)) && !withAlt) {
        if (tools_.tool() == Tool::Landmarks)
            tools_.placeLandmark(geometry, last_);
        else
            selectPatch(pane, last_);
    }
}

void PointerInput::selectPatch(std::size_t pane, QPointF position) {
    const Scene& scene = state_.scene();
    const PaneGeometry geometry = scene.geometryOf(pane);
    const std::optional<SecondStain>& second = scene.panes[pane].second;
    const bool isOnSecond =
        second && second->opacity > 0.5 &&
        position.x() >= geometry.frame.left() + second->from * geometry.frame.width();
    const std::size_t slide = isOnSecond ? second->slide : slide_;
    const SlidePoint point = samePlace(scene.slides, slide_,
                                       geometry.toScreen.inverse()(toScreenPoint(position)), slide);
    Q_EMIT clicked(slide, point);
    if (const PatchGrid* grid = scene.gridOf(slide))
        if (const std::optional<std::size_t> patch = grid->patchAt(point))
            Q_EMIT nodeClicked(scene.patches->firstNode(slide) + *patch);
}

void PointerInput::doubleClick(const QMouseEvent& event) {
    const QPointF at = event.position();
    const std::optional<std::size_t> pane = state_.paneAt(at);
    if (!pane || event.button() != Qt::LeftButton)
        return;
    drag_ = Drag::None;
    const Drag meant = dragFor(event, *pane);
    if (state_.scene().captionOf(*pane).contains(at)) {
        if (!maximiseButton(state_.scene(), *pane).contains(at))
            toggleMaximised();
    } else if (meant == Drag::Drawing) {
        tools_.finish();
    } else if (meant == Drag::Undecided &&
               tools_.offer(&PointerTool::doubleClick, pointerOn(*pane, event))) {
        return;
    } else if (meant == Drag::Undecided && tools_.tool() == Tool::Move) {
        navigator_.zoomAndTurn(state_.scene().panes[*pane].slide, 2, 0, at);
    } else {
        press(event);
    }
}

void PointerInput::toggleMaximised() {
    state_.changeOptions([](ViewOptions& options) { options.isMaximised = !options.isMaximised; });
}

Qt::CursorShape PointerInput::cursor() const {
    if (drag_ == Drag::Pan || drag_ == Drag::Turn)
        return Qt::ClosedHandCursor;
    const auto pane = position_.and_then([&](QPointF at) { return state_.paneAt(at); });
    if (!pane || state_.scene().captionOf(*pane).contains(*position_))
        return Qt::ArrowCursor;
    if (isSpaceHeld_)
        return Qt::OpenHandCursor;
    if (drag_ == Drag::Mixing || mixingHandle(state_, *pane).contains(*position_))
        return Qt::SplitHCursor;
    for (const auto& tool : tools_.listening())
        if (const auto shape = tool->cursor({state_.scene().geometryOf(*pane), *position_}))
            return *shape;
    return tools_.tool() == Tool::Move ? Qt::ArrowCursor : Qt::CrossCursor;
}

} // namespace stainscope
