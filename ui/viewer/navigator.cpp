#include "ui/viewer/navigator.h"

#include <QKeyEvent>
#include <QNativeGestureEvent>
#include <QPinchGesture>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>

namespace stainscope {

QPoint arrowDirection(const QKeyEvent& event) {
    const int key = event.key();
    return {(key == Qt::Key_Right ? 1 : 0) - (key == Qt::Key_Left ? 1 : 0),
            (key == Qt::Key_Down ? 1 : 0) - (key == Qt::Key_Up ? 1 : 0)};
}

Navigator::Navigator(ViewState& state) : state_(state) {
    glideTimer_.setInterval(16);
    glideTimer_.setTimerType(Qt::PreciseTimer);
    glideTimer_.callOnTimeout([this] { glideOn(); });
}

bool Navigator::ownsTheCamera() const {
    return state_.paneOf(glide_.slide) && state_.camera(glide_.slide) == glide_.camera;
}

void Navigator::glide(Glide more) {
    if (isGliding() && ownsTheCamera() && more.slide == glide_.slide) {
        more.offset += glide_.offset;
        more.doublings += glide_.doublings;
    }
    glide_ = more;
    glide_.camera = state_.camera(more.slide);
    if (!isGliding()) {
        glideTimer_.start();
        glideOn();
    }
}

void Navigator::glideOn() {
    if (!ownsTheCamera()) {
        glideTimer_.stop();
        return;
    }
    const bool isLast = glide_.offset.manhattanLength() < 2 && std::abs(glide_.doublings) < 0.01;
    const double share = isLast ? 1 : 0.4;
    pan(glide_.slide, share * glide_.offset);
    zoomAndTurn(glide_.slide, std::exp2(share * glide_.doublings), 0, glide_.about);
    glide_.offset *= 1 - share;
    glide_.doublings *= 1 - share;
    glide_.camera = state_.camera(glide_.slide);
    if (isLast)
        glideTimer_.stop();
}

std::optional<std::size_t> Navigator::slideAt(QPointF position) const {
    return state_.paneAt(position).transform(
        [&](std::size_t pane) { return state_.scene().panes[pane].slide; });
}

void Navigator::pan(std::size_t slide, QPointF offset) {
    Camera camera = state_.camera(slide);
    camera.centre = camera.toScreen({}).inverse()(toScreenPoint(-offset));
    state_.setCamera(slide, camera);
}

void Navigator::zoomAndTurn(std::size_t slide, double factor, double degrees,
                            std::optional<QPointF> about) {
    const std::optional<std::size_t> pane = state_.paneOf(slide);
    if (!pane || !(factor > 0))
        return;
    const QRectF frame = state_.scene().geometryOf(*pane).frame;
    const ScreenPoint pivot = toScreenPoint(about.value_or(frame.center()));
    Camera camera = state_.camera(slide);
    const CasePoint held = camera.toScreen(frame).inverse()(pivot);
    camera.micronsPerPoint /= factor;
    camera.degrees += degrees;
    camera.centre = camera.centre + held - camera.toScreen(frame).inverse()(pivot);
    state_.setCamera(slide, camera);
}

void Navigator::setObjective(std::size_t slide, double power) {
    Camera camera = state_.camera(slide);
    camera.micronsPerPoint = micronsPerPointAt1x / power;
    state_.setCamera(slide, camera);
}

void Navigator::centreOnNode(std::size_t node) {
    const Scene& scene = state_.scene();
    if (!scene.patches || node >= scene.patches->nodeCount())
        return;
    const auto [slide, index] = scene.patches->placeOf(node);
    centreOn(slide, scene.patches->grids[slide].patch(index));
}

void Navigator::centreOn(std::size_t slide, const SlideRect& area) {
    if (slide >= state_.slides().size())
        return;
    state_.activate(slide);
    const Alignment& alignment = state_.slides()[slide].alignment;
    Camera camera = state_.camera(slide);
    camera.centre = alignment.toCase(area.centre());
    // Less than this shows no tissue around a point or a nucleus.
    constexpr double leastMicrons = 20;
    const double microns =
        std::max(std::max(area.width, area.height) * alignment.rigidNear(camera.centre).scale(),
                 leastMicrons);
    const QSizeF pane = state_.scene().paneSize;
    const double shortSide = std::min(pane.width(), pane.height());
    if (microns / camera.micronsPerPoint < shortSide / 10)
        camera.micronsPerPoint = 4 * microns / shortSide;
    else if (microns / camera.micronsPerPoint > shortSide)
        camera.micronsPerPoint = 1.25 * microns / shortSide;
    state_.setCamera(slide, camera);
}

void Navigator::wheel(const QWheelEvent& event) {
    const std::optional<std::size_t> slide = slideAt(event.position());
    if (!slide)
        return;
    // Some systems hand over a vertical scroll with Shift as a horizontal one.
    const QPoint angle = event.angleDelta();
    const double notches = (angle.y() != 0 ? angle.y() : angle.x()) / 120.;
    const bool isTrackpad =
        event.phase() != Qt::NoScrollPhase ||
        (event.deviceType() == QInputDevice::DeviceType::TouchPad && !event.pixelDelta().isNull());
    const bool withControl = event.modifiers().testFlag(Qt::ControlModifier);
    if (withControl && event.modifiers().testFlag(Qt::ShiftModifier))
        zoomAndTurn(*slide, 1, 5 * notches);
    else if (isTrackpad && !withControl)
        pan(*slide, event.pixelDelta().isNull() ? angle / 2 : event.pixelDelta());
    else if (angle.y() == 0)
        pan(*slide, angle / 2);
    else if (isTrackpad || std::abs(notches) < 1)
        zoomAndTurn(*slide, std::exp2(notches / 3), 0, event.position());
    else
        glide({.slide = *slide, .doublings = notches / 3, .about = event.position()});
}

void Navigator::trackpadGesture(const QNativeGestureEvent& event) {
    const std::optional<std::size_t> slide = slideAt(event.position());
    if (!slide)
        return;
    if (event.gestureType() == Qt::ZoomNativeGesture)
        zoomAndTurn(*slide, 1 + event.value(), 0, event.position());
    else if (event.gestureType() == Qt::RotateNativeGesture)
        zoomAndTurn(*slide, 1, event.value(), event.position());
    else if (event.gestureType() == Qt::PanNativeGesture)
        pan(*slide, event.delta());
}

void Navigator::pinch(const QPinchGesture& gesture, QPointF position) {
    const std::optional<std::size_t> slide = slideAt(position);
    if (slide && gesture.changeFlags().testFlag(QPinchGesture::ScaleFactorChanged))
        zoomAndTurn(*slide, gesture.scaleFactor(), 0, position);
}

bool Navigator::arrowKey(const QKeyEvent& event) {
    const QPoint direction = -arrowDirection(event);
    if (direction.isNull() || state_.slides().empty())
        return false;
    // With Shift, field by field with a little overlap, as one screens a slide.
    const QSizeF step =
        state_.scene().paneSize * (event.modifiers().testFlag(Qt::ShiftModifier) ? 0.9 : 0.08);
    glide({.slide = state_.options().activeSlide,
           .offset = {direction.x() * step.width(), direction.y() * step.height()}});
    return true;
}

} // namespace stainscope
