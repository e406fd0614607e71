#include "ui/viewer/pane_controls.h"

#include "viz/view/pane_marks.h"
#include "viz/view/text_line.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <array>
#include <cmath>

namespace stainscope {
namespace {

constexpr QColor casing{0, 0, 0, 190};

QRectF frameOf(const Scene& scene, std::size_t pane) {
    return {scene.captionOf(pane).bottomLeft(), scene.paneSize};
}

/// What the handle moves along.
QRectF mixingTrack(const ViewState& state, std::size_t pane) {
    const QRectF frame = frameOf(state.scene(), pane);
    if (state.options().comparison.mixing == Mixing::Swipe)
        return frame;
    return {frame.left() + 18, frame.top() + 8, std::min(160., frame.width() / 2), 20};
}

void strokeWithCasing(QPainter& painter, std::span<const QLineF> lines) {
    for (const QPen& pen : {QPen(casing, 3.5), QPen(Qt::white, 1.5)}) {
        painter.setPen(pen);
        painter.drawLines(lines.data(), static_cast<int>(lines.size()));
    }
}

void paintMixingHandle(QPainter& painter, const ViewState& state, std::size_t pane) {
    if (mixingHandle(state, pane).isEmpty())
        return;
    const QRectF track = mixingTrack(state, pane);
    const QPointF knob(track.left() + state.options().comparison.amount * track.width(),
                       track.center().y());
    strokeWithCasing(painter,
                     std::array{state.options().comparison.mixing == Mixing::Swipe
                                    ? QLineF(knob.x(), track.top(), knob.x(), track.bottom())
                                    : QLineF(track.left(), knob.y(), track.right(), knob.y())});
    painter.setPen(QPen(casing, 1.5));
    painter.setBrush(Qt::white);
    painter.drawEllipse(knob, 7, 7);
}

void paintOverview(QPainter& painter, const ViewState& state, std::size_t index,
                   const Overview& overview, const TileSupply& tiles, const ViewColours& colours) {
    const Scene& scene = state.scene();
    const Pane& pane = scene.panes[index];
    paintTissue(painter, scene, {.slide = pane.slide, .camera = overview.camera}, overview.frame,
                tiles, colours);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(colours.faintText);
    painter.drawRect(overview.frame.adjusted(-0.5, -0.5, 0.5, 0.5));

    const QSizeF size =
        (scene.paneSize * (pane.camera.micronsPerPoint / overview.camera.micronsPerPoint))
            .expandedTo({5, 5});
    QRectF field({}, size);
    field.moveCenter(toQPoint(overview.camera.toScreen(overview.frame)(pane.camera.centre)));
    painter.setClipRect(overview.frame);
    paintOutline(painter, field, Qt::white);
}

void paintMaximiseButton(QPainter& painter, const ViewState& state, std::size_t pane,
                         const QColor& colour) {
    const QPointF middle = maximiseButton(state.scene(), pane).center();
    const QRectF box(middle - QPointF(5.5, 5.5), middle + QPointF(5.5, 5.5));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(colour);
    painter.drawRect(box);
    if (state.options().isMaximised) {
        painter.drawLine(QLineF(middle.x(), box.top(), middle.x(), box.bottom()));
        painter.drawLine(QLineF(box.left(), middle.y(), box.right(), middle.y()));
    }
}

} // namespace

std::optional<Overview> overviewOf(const ViewState& state, std::size_t pane) {
    const Scene& scene = state.scene();
    const auto hasPixels = [&](const Pane& shown) {
        return state.slides()[shown.slide].slide != nullptr;
    };
    const Pane& own = scene.panes[pane];
    const double side =
        std::min(180., std::round(std::min(scene.paneSize.width(), scene.paneSize.height()) / 3.5));
    if (!state.options().showsOverview || side < 48 || !hasPixels(own) ||
        (state.isLocked() && std::ranges::any_of(std::span(scene.panes).first(pane), hasPixels)))
        return {};
    if (own.camera.micronsPerPoint >
        0.9 * state.fittingCamera(own.slide, scene.paneSize).micronsPerPoint)
        return {};
    const QRectF frame(frameOf(scene, pane).topRight() + QPointF(-side - 8, 8), QSizeF(side, side));
    return Overview{frame, state.fittingCamera(own.slide, frame.size())};
}

QRectF maximiseButton(const Scene& scene, std::size_t pane) {
    const QRectF caption = scene.captionOf(pane);
    if (scene.slides.slides.size() < 2)
        return {};
    return {caption.right() - captionHeight, caption.top(), captionHeight, captionHeight};
}

QRectF mixingHandle(const ViewState& state, std::size_t pane) {
    const Comparison& comparison = state.options().comparison;
    if (state.scene().panes[pane].slide != comparison.host)
        return {};
    const QRectF track = mixingTrack(state, pane);
    if (comparison.mixing == Mixing::Blend)
        return track.adjusted(-10, 0, 10, 0);
    if (comparison.mixing == Mixing::Swipe)
        return {track.left() + comparison.amount * track.width() - 8, track.top(), 16,
                track.height()};
    return {};
}

double mixingAmountAt(const ViewState& state, std::size_t pane, double x) {
    const QRectF track = mixingTrack(state, pane);
    return std::clamp((x - track.left()) / track.width(), 0., 1.);
}

void paintPaneControls(QPainter& painter, const ViewState& state, const TileSupply& tiles,
                       const ViewColours& colours, const QColor& accent) {
    const Scene& scene = state.scene();
    for (std::size_t pane = 0; pane < scene.panes.size(); ++pane) {
        const QPainterStateGuard guard(&painter);
        painter.setRenderHint(QPainter::Antialiasing);
        if (scene.panes.size() > 1 && scene.panes[pane].slide == state.options().activeSlide)
            painter.fillRect(scene.captionOf(pane).adjusted(0, captionHeight - 2, 0, 0), accent);
        if (!maximiseButton(scene, pane).isEmpty())
            paintMaximiseButton(painter, state, pane, colours.faintText);
        painter.setClipRect(frameOf(scene, pane));
        paintMixingHandle(painter, state, pane);
        if (const std::optional<Overview> overview = overviewOf(state, pane))
            paintOverview(painter, state, pane, *overview, tiles, colours);
    }
}

void paintLinkedCursor(QPainter& painter, const ViewState& state, QPointF pointer) {
    const Scene& scene = state.scene();
    const std::optional<std::size_t> under = state.paneAt(pointer);
    if (!under)
        return;
    const PaneGeometry own = scene.geometryOf(*under);
    if (!own.frame.contains(pointer) || !state.slides()[own.slide].slide)
        return;
    const SlidePoint point = own.toScreen.inverse()(toScreenPoint(pointer));
    for (const PaneGeometry& pane : scene.geometries()) {
        if (pane.slide == own.slide || !state.slides()[pane.slide].slide)
            continue;
        const QPointF at =
            toQPoint(pane.toScreen(samePlace(scene.slides, own.slide, point, pane.slide)));
        if (!pane.frame.contains(at))
            continue;
        const auto arm = [&](QPointF way) { return QLineF(at + 4 * way, at + 10 * way); };
        const QPainterStateGuard guard(&painter);
        painter.setClipRect(pane.frame);
        strokeWithCasing(painter, std::array{arm({1, 0}), arm({-1, 0}), arm({0, 1}), arm({0, -1})});
    }
}

void paintHint(QPainter& painter, const QRectF& area, const QString& text) {
    if (text.isEmpty())
        return;
    const QPainterStateGuard guard(&painter);
    painter.setFont(captionFont(painter.font()));
    const QRectF room = area.adjusted(24, 0, -24, -38);
    const int flags = (Qt::AlignHCenter | Qt::AlignBottom).toInt() | Qt::TextWordWrap;
    const QRectF box = QFontMetricsF(painter.font()).boundingRect(room, flags, text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(20, 22, 26, 225));
    painter.drawRoundedRect(box.adjusted(-10, -6, 10, 6), 6, 6);
    painter.setPen(Qt::white);
    painter.drawText(room, flags, text);
}

} // namespace stainscope
