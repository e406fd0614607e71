#pragma once

#include "ui/viewer/view_state.h"
#include "viz/view/pane_raster.h"

#include <optional>

class QPainter;

// What lies on the panes to be clicked or dragged. Only the screen has it; figures do not.
namespace stainscope {

/// A small map of all the tissue, with the pane's field marked on it.
struct Overview {
    QRectF frame;
    Camera camera;
};

/// Locked panes share one map. There is none while all the tissue is in view.
std::optional<Overview> overviewOf(const ViewState& state, std::size_t pane);

QRectF maximiseButton(const Scene& scene, std::size_t pane);

/// Where a drag moves the swipe's divider or the blend's slider. Empty if the pane has neither.
QRectF mixingHandle(const ViewState& state, std::size_t pane);
/// The amount that a handle dragged to `x` stands for.
double mixingAmountAt(const ViewState& state, std::size_t pane, double x);

void paintPaneControls(QPainter& painter, const ViewState& state, const TileSupply& tiles,
                       const ViewColours& colours, const QColor& accent);

/// Marks, in every other pane, the tissue that the pointer is on.
void paintLinkedCursor(QPainter& painter, const ViewState& state, QPointF pointer);

/// A line of help at the foot of `area`.
void paintHint(QPainter& painter, const QRectF& area, const QString& text);

} // namespace stainscope
