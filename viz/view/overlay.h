#pragma once

#include "core/base/geometry.h"

#include <QPointF>
#include <QRectF>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

class QPainter;

namespace stainscope {

inline QPointF toQPoint(ScreenPoint point) {
    return {point.x, point.y};
}

inline ScreenPoint toScreenPoint(QPointF point) {
    return {point.x(), point.y()};
}

/// Where a slide is shown. All panes of a window or figure share the painter's coordinates.
struct PaneGeometry {
    /// An index into CaseSlides::slides.
    std::size_t slide = 0;
    /// The tissue's part of the pane, without the caption.
    QRectF frame;
    /// Turns, mirrors, scales and shifts, and nothing else.
    Affine<SlideSpace, ScreenSpace> toScreen;

    /// The upright box on the slide around all that the pane shows.
    [[nodiscard]] SlideRect visibleArea() const;
};

/// Something drawn over the tissue, on screen and in figures alike. It is immutable, because a
/// figure may be painting it on another thread: to change it, hand the viewer a new one.
/// On screen it is painted once for each change of the view, and has a few milliseconds for it.
class Overlay {
public:
    virtual ~Overlay() = default;

    /// The painter is clipped to the pane's frame. Its state is restored afterwards.
    virtual void paintPane(QPainter& painter, const PaneGeometry& pane) const = 0;

    /// After every pane, and not clipped to any. Slides that are not shown are not in `panes`.
    virtual void paintAcross(QPainter& /*painter*/, std::span<const PaneGeometry> /*panes*/) const {
    }

    /// A copy for export, with its users' words passed through `scrub`. Null if it draws none.
    [[nodiscard]] virtual std::shared_ptr<const Overlay>
    scrubbed(const std::function<std::string(std::string_view)>& /*scrub*/) const {
        return nullptr;
    }
};

} // namespace stainscope
