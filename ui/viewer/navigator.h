#pragma once

#include "ui/viewer/view_state.h"

#include <QTimer>

#include <optional>

class QKeyEvent;
class QNativeGestureEvent;
class QPinchGesture;
class QWheelEvent;

namespace stainscope {

/// The µm a point at which the screen shows what an objective of power 1 would.
constexpr double micronsPerPointAt1x = 10;

/// One step on the screen. Null if it is not an arrow key.
QPoint arrowDirection(const QKeyEvent& event);

/// Turns gestures into moves of the cameras. Positions are the viewer's.
class Navigator {
public:
    explicit Navigator(ViewState& state);

    /// Drags the tissue along by `offset`.
    void pan(std::size_t slide, QPointF offset);
    /// What is under `about` stays there. Without it, the middle of the pane does.
    void zoomAndTurn(std::size_t slide, double factor, double degrees,
                     std::optional<QPointF> about = {});
    void setObjective(std::size_t slide, double power);
    void centreOnNode(std::size_t node);
    void centreOn(std::size_t slide, const SlideRect& area);

    void wheel(const QWheelEvent& event);
    void trackpadGesture(const QNativeGestureEvent& event);
    void pinch(const QPinchGesture& gesture, QPointF position);
    /// False if it is not an arrow key.
    bool arrowKey(const QKeyEvent& event);

    [[nodiscard]] bool isGliding() const { return glideTimer_.isActive(); }

private:
    /// What is left of steps of the wheel or the keys, which are spread over a few frames so that
    /// the eye can follow the tissue.
    struct Glide {
        std::size_t slide = 0;
        QPointF offset;
        double doublings = 0;
        std::optional<QPointF> about;
        /// As the glide left it. Any other move ends the glide.
        Camera camera;
    };

    void glide(Glide more);
    void glideOn();
    [[nodiscard]] bool ownsTheCamera() const;
    [[nodiscard]] std::optional<std::size_t> slideAt(QPointF position) const;

    ViewState& state_;
    Glide glide_;
    QTimer glideTimer_;
};

} // namespace stainscope
