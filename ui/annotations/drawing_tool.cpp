#include "ui/annotations/drawing_tool.h"

#include "core/cohort/annotations/untangle.h"
#include "ui/annotations/annotation_edits.h"
#include "ui/viewer/case_viewer.h"
#include "ui/viewer/navigator.h"
#include "viz/annotations/annotation_text.h"
#include "viz/annotations/roi_painter.h"

#include <QKeyEvent>
#include <QPainter>

namespace stainscope {
namespace {

void paintSights(QPainter& painter, const PaneGeometry& pane) {
    const QPointF middle = pane.frame.center();
    for (const QPen& pen : {QPen(Qt::white, 3.5), QPen(Qt::black, 1.5)}) {
        painter.setPen(pen);
        for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
            painter.drawLine(middle + 4 * way, middle + 14 * way);
    }
}

} // namespace

bool DrawingTool::canDrawOn(std::size_t slide) const {
    return slide < layer_.slides().slides.size() && layer_.slides().slides[slide].slide;
}

std::optional<PaneGeometry> DrawingTool::sketchPane() const {
    for (const PaneGeometry& pane : layer_.viewer().paneGeometries())
        if (sketch_ && pane.slide == sketch_->slide())
            return pane;
    return {};
}

const std::string& DrawingTool::className() const {
    return className_ ? *className_ : layer_.drawingClass();
}

bool DrawingTool::press(const PanePointer& pointer) {
    isByKeys_ = false;
    // Between points, a drag still pans.
    if (!shape_ || !canDrawOn(pointer.pane.slide) || pointer.modifiers.testFlag(Qt::AltModifier))
        return false;
    // A stray click on another stain must not cost the corners so far.
    if (!sketchPane())
        sketch_.emplace(*shape_, pointer.pane, pointer.position);
    return true;
}

void DrawingTool::drag(const PanePointer& pointer) {
    if (sketch_ && sketch_->slide() == pointer.pane.slide)
        sketch_->move(pointer.pane, pointer.position, true);
}

void DrawingTool::release(const PanePointer& pointer) {
    if (sketch_ && sketch_->slide() == pointer.pane.slide &&
        sketch_->release(pointer.pane, pointer.position))
        finish(pointer.pane);
}

bool DrawingTool::click(const PanePointer& pointer) {
    if (shape_ || pointer.modifiers.testFlag(Qt::AltModifier))
        return false;
    placePoint(pointer);
    return true;
}

bool DrawingTool::doubleClick(const PanePointer& /*pointer*/) {
    if (const auto pane = sketchPane())
        finish(*pane);
    return true;
}

void DrawingTool::hover(const PanePointer& pointer) {
    isByKeys_ = false;
    if (sketch_ && sketch_->slide() == pointer.pane.slide)
        sketch_->move(pointer.pane, pointer.position, false);
}

bool DrawingTool::key(const QKeyEvent& event) {
    const int key = event.key();
    if (!arrowDirection(event).isNull()) {
        isByKeys_ = isByKeys_ || !sketch_;
    } else if (key == Qt::Key_Escape && sketch_) {
        sketch_.reset();
        return true;
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        enter();
        return true;
    }
    return false;
}

void DrawingTool::enter() {
    if (const auto pane = sketchPane()) {
        const QPointF middle = pane->frame.center();
        if (!isByKeys_ || sketch_->endsAt(*pane, middle) || sketch_->release(*pane, middle))
            finish(*pane);
        return;
    }
    const std::optional<PaneGeometry> pane = layer_.activePane();
    if (!pane || !canDrawOn(pane->slide))
        return;
    isByKeys_ = true;
    if (shape_)
        sketch_.emplace(*shape_, *pane, pane->frame.center());
    else
        placePoint({*pane, pane->frame.center()});
}

void DrawingTool::placePoint(const PanePointer& pointer) {
    if (!canDrawOn(pointer.pane.slide))
        return;
    // As in QuPath, points join the selected ones, which is how cells are counted.
    const Annotation* counted = layer_.set().current();
    if (!counted || counted->roi.kind != Roi::Kind::Points || counted->isLocked ||
        counted->slide != layer_.slides().slides[pointer.pane.slide].fingerprint ||
        (!className().empty() && counted->classification.name != className())) {
        add(pointer.pane.slide, Roi::of(Roi::Kind::Points, {pointer.onSlide()}));
        return;
    }
    editAnnotations(layer_.set(), {counted->id}, tr("Add point"), [&](Annotation& points) {
        points.roi.parts.front().vertices.push_back(pointer.onSlide());
    });
}

void DrawingTool::finish(const PaneGeometry& pane) {
    std::optional<Roi> roi = sketch_->finish(pane);
    sketch_.reset();
    if (!roi)
        return;
    add(pane.slide, untangled(std::move(*roi)));
    layer_.viewer().takeUp(nullptr);
}

void DrawingTool::add(std::size_t slide, Roi roi) {
    const CaseSlide& on = layer_.slides().slides[slide];
    const Annotation drawn{.slide = on.fingerprint,
                           .roi = std::move(roi),
                           .classification = classIn(layer_.set(), className())};
    layer_.set().apply(
        {.put = {drawn}},
        tr("%1 on %2").arg(kindText(drawn.roi), QString::fromStdString(on.entry.stain)));
    layer_.set().select({drawn.id});
    layer_.setShown(true);
}

QString DrawingTool::hint() const {
    const bool hasCorners = shape_ == Shape::Polygon || shape_ == Shape::Polyline;
    if (isByKeys_)
        return hasCorners ? tr("Arrows move the tissue. Enter puts a corner at the sights, and "
                               "Enter twice ends the shape.")
                          : tr("Arrows move the tissue. Enter marks the spot at the sights.");
    if (!shape_)
        return tr("Click to add a point; Alt+click removes one. Esc ends.");
    if (sketch_)
        return hasCorners ? tr("Double-click or Enter ends the shape. Esc drops it.") : QString();
    return hasCorners
               ? tr("Trace it in one drag, or click its corners. Hold Space to pan; Esc ends.")
               : tr("Drag to draw. Hold Space to pan; Esc ends.");
}

void DrawingTool::paint(QPainter& painter, const PaneGeometry& pane) const {
    if (isByKeys_ && pane.slide == (sketch_ ? sketch_->slide() : layer_.viewer().activeSlide()))
        paintSights(painter, pane);
    const std::optional<PaneGeometry> own = sketchPane();
    if (!own || !canCarryOver(layer_.slides(), own->slide, pane.slide))
        return;
    RegionSketch sketch = *sketch_;
    if (isByKeys_)
        sketch.move(*own, own->frame.center(), false);
    const Annotation preview{.slide = layer_.slides().slides[own->slide].fingerprint,
                             .roi = sketch.roi(*own),
                             .classification = classIn(layer_.set(), className())};
    const std::optional<Roi> shown = roiOn(layer_.slides(), preview, pane.slide);
    if (!shown)
        return;
    paintRoi(painter, *shown, pane,
             {.colour = QColor(preview.colour()),
              .line = lineOn(layer_.slides(), own->slide, pane.slide)});
    if (pane.slide == own->slide && preview.roi.length() > 0)
        paintRoiLabel(painter, *shown, pane, sizeText(preview.roi, layer_.mppOf(preview)));
}

} // namespace stainscope
