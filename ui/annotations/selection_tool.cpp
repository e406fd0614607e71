#include "ui/annotations/selection_tool.h"

#include "ui/annotations/annotation_edits.h"
#include "ui/annotations/roi_handles.h"
#include "ui/viewer/case_viewer.h"
#include "ui/viewer/navigator.h"
#include "viz/annotations/annotation_text.h"
#include "viz/annotations/roi_painter.h"
#include "viz/view/shapes.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

#include <algorithm>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

/// Of a larger selection only the last are marked, since marks are painted after every input.
constexpr std::size_t mostMarked = 100;

auto marked(const AnnotationSet& set) {
    return set.selection() | std::views::reverse | std::views::take(mostMarked) |
           std::views::transform([&set](const std::string& id) { return set.find(id); });
}

void paintHandles(QPainter& painter, const std::vector<Handle>& handles) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(QPen(Qt::black, 1));
    painter.setBrush(Qt::white);
    for (const Handle& handle : handles)
        painter.drawRect(QRectF(handle.position - QPointF(3, 3), QSizeF(6, 6)));
}

} // namespace

const Annotation* SelectionTool::reshapable() const {
    const Annotation* current = set_.current();
    return layer_.isShown() && set_.selection().size() == 1 && !current->isLocked ? current
                                                                                  : nullptr;
}

std::optional<std::size_t> SelectionTool::vertexUnder(const PanePointer& pointer) const {
    const Annotation* shape = reshapable();
    return shape ? vertexAt(*shape, layer_.slides(), pointer) : std::nullopt;
}

bool SelectionTool::grabsSelection(const PanePointer& pointer) const {
    const auto grabs = [&](const Annotation* annotation) {
        const Roi* roi = layer_.placed().roiOn(annotation - set_.all().data(), pointer.pane.slide);
        if (!roi || annotation->isLocked)
            return false;
        // Within a shape that reaches beyond the pane, a drag means panning.
        const QRectF box = onScreen(cornersOf(roi->bounds()), pointer.pane).boundingRect();
        const bool fits =
            box.width() < pointer.pane.frame.width() && box.height() < pointer.pane.frame.height();
        return isOnOutline(*roi, pointer) || (fits && roi->contains(pointer.onSlide()));
    };
    return layer_.isShown() && !layer_.viewer().toolInHand() &&
           std::ranges::any_of(marked(set_), grabs);
}

bool SelectionTool::press(const PanePointer& pointer) {
    takenFrom_.clear();
    const std::optional<std::size_t> vertex = vertexUnder(pointer);
    if (!vertex && !grabsSelection(pointer))
        return false;
    drag_ = {pointer.pane.slide, pointer.onSlide(), pointer.onSlide(), vertex};
    return true;
}

void SelectionTool::drag(const PanePointer& pointer) {
    if (drag_)
        drag_->to = pointer.onSlide();
}

void SelectionTool::release(const PanePointer& /*pointer*/) {
    if (const auto ended = std::exchange(drag_, {}); ended && ended->to != ended->from)
        commit(*ended);
}

void SelectionTool::follow(Annotation& annotation, const Drag& drag) const {
    const CaseSlides& slides = layer_.slides();
    const std::optional<std::size_t> own = slideOf(slides, annotation);
    if (annotation.isLocked || !own || !canCarryOver(slides, drag.slide, *own))
        return;
    const SlidePoint to = samePlace(slides, drag.slide, drag.to, *own);
    if (drag.vertex) {
        annotation.roi = withVertexMoved(std::move(annotation.roi), *drag.vertex, to);
        return;
    }
    const SlidePoint offset = to - samePlace(slides, drag.slide, drag.from, *own);
    annotation.roi = annotation.roi.shifted(offset);
    annotation.nucleus = annotation.nucleus.shifted(offset);
}

void SelectionTool::commit(const Drag& drag) {
    editAnnotations(set_, set_.selection(), drag.vertex ? tr("Reshape") : tr("Move annotation"),
                    [&](Annotation& annotation) {
                        follow(annotation, drag);
                        if (drag.vertex)
                            reshape(annotation, annotation.roi);
                    });
}

bool SelectionTool::removeVertexAt(const PanePointer& pointer) {
    const Annotation* shape = reshapable();
    const std::optional<std::size_t> vertex = vertexUnder(pointer);
    if (!vertex)
        return false;
    if (const std::optional<Roi> rest = withoutVertex(shape->roi, *vertex))
        editAnnotations(set_, {shape->id}, tr("Remove vertex"),
                        [&](Annotation& annotation) { reshape(annotation, *rest); });
    else if (shape->roi.kind == Roi::Kind::Points)
        deleteSelection(set_);
    return true;
}

void SelectionTool::select(const Annotation& annotation, const PanePointer& pointer) {
    std::vector<std::string> ids;
    if (pointer.modifiers.testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
        ids = set_.selection();
    if (std::erase(ids, annotation.id) == 0)
        ids.push_back(annotation.id);
    set_.select(std::move(ids));
}

bool SelectionTool::click(const PanePointer& pointer) {
    if (!layer_.isShown())
        return false;
    if (pointer.modifiers.testFlag(Qt::AltModifier) && removeVertexAt(pointer))
        return true;
    const bool adds = pointer.modifiers.testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
    if (const Annotation* hit = (adds ? annotationAt : outlinedAt)(layer_.placed(), pointer)) {
        select(*hit, pointer);
        return true;
    }
    // A click within the selected region is meant for a patch or a nucleus of it.
    const auto holds = [&](const Annotation* annotation) {
        const Roi* roi = layer_.placed().roiOn(annotation - set_.all().data(), pointer.pane.slide);
        return (roi && roi->contains(pointer.onSlide())) ||
               vertexAt(*annotation, layer_.slides(), pointer);
    };
    if (!adds && std::ranges::none_of(marked(set_), holds))
        set_.select({});
    return false;
}

bool SelectionTool::doubleClick(const PanePointer& pointer) {
    const Annotation* hit = layer_.isShown() ? annotationAt(layer_.placed(), pointer) : nullptr;
    if (!hit)
        return false;
    if (hit != set_.current()) {
        set_.select({hit->id});
        return true;
    }
    const bool takesVertices = hit->roi.kind == Roi::Kind::Polygon ||
                               (hit->roi.kind == Roi::Kind::Line && hit->roi.vertexCount() > 2);
    if (hit != reshapable() || hit != outlinedAt(layer_.placed(), pointer) || !takesVertices ||
        vertexAt(*hit, layer_.slides(), pointer))
        return false;
    const SlidePoint point = samePlace(layer_.slides(), pointer.pane.slide, pointer.onSlide(),
                                       *slideOf(layer_.slides(), *hit));
    editAnnotations(set_, {hit->id}, tr("Add vertex"), [&](Annotation& annotation) {
        reshape(annotation, withVertexAdded(annotation.roi, point));
    });
    return true;
}

std::optional<Handle> SelectionTool::handleTaken(const PaneGeometry& pane) const {
    const Annotation* shape = reshapable();
    if (!shape || shape->id != takenFrom_)
        return {};
    return handleOf(*shape, taken_, layer_.slides(), pane);
}

void SelectionTool::takeNextHandle(const PaneGeometry& pane) {
    const bool hasOne = handleTaken(pane).has_value();
    takenFrom_.clear();
    for (const Handle& handle : handlesOf(*reshapable(), layer_.slides(), pane)) {
        if (hasOne && handle.vertex <= taken_)
            continue;
        takenFrom_ = reshapable()->id;
        taken_ = handle.vertex;
        return;
    }
}

void SelectionTool::nudge(const PaneGeometry& pane, QPointF offset) {
    const std::optional<Handle> handle = handleTaken(pane);
    const QPointF from = handle ? handle->position : pane.frame.center();
    commit({pane.slide, PanePointer{pane, from}.onSlide(),
            PanePointer{pane, from + offset}.onSlide(),
            handle.transform([](const Handle& taken) { return taken.vertex; })});
}

bool SelectionTool::key(const QKeyEvent& event) {
    const std::optional<PaneGeometry> pane = layer_.activePane();
    if (set_.selection().empty() || !pane)
        return false;
    const int key = event.key();
    if (key == Qt::Key_Escape && !layer_.viewer().toolInHand()) {
        if (!std::exchange(drag_, {}) && !handleTaken(*pane))
            set_.select({});
        takenFrom_.clear();
        return true;
    }
    if ((key == Qt::Key_Return || key == Qt::Key_Enter) && reshapable()) {
        takeNextHandle(*pane);
        return true;
    }
    const QPointF way = arrowDirection(event);
    if (way.isNull() || !event.modifiers().testFlag(Qt::AltModifier) || !layer_.isShown())
        return false;
    nudge(*pane, way * (event.modifiers().testFlag(Qt::ShiftModifier) ? 20 : 2));
    return true;
}

void SelectionTool::addToContextMenu(QMenu& menu, const PanePointer& pointer) {
    const Annotation* hit = layer_.isShown() ? annotationAt(layer_.placed(), pointer) : nullptr;
    if (!hit)
        return;
    if (!std::ranges::contains(set_.selection(), hit->id))
        set_.select({hit->id});
    addClassActions(*menu.addMenu(tr("Set &class")), set_);
    menu.addAction(hit->isLocked ? tr("&Unlock") : tr("Loc&k"), &set_,
                   [this] { toggleSelectionLock(set_); });
    menu.addAction(tr("&Delete"), &set_, [this] { deleteSelection(set_); });
    menu.addSeparator();
}

std::optional<Qt::CursorShape> SelectionTool::cursor(const PanePointer& pointer) const {
    if (drag_ ? drag_->vertex : vertexUnder(pointer))
        return Qt::CrossCursor;
    if (drag_ || grabsSelection(pointer))
        return Qt::SizeAllCursor;
    return {};
}

void SelectionTool::paint(QPainter& painter, const PaneGeometry& pane) const {
    if (!layer_.isShown())
        return;
    const CaseSlides& slides = layer_.slides();
    const auto mark = [&](const Annotation& annotation, const Roi& shown) {
        paintRoi(painter, shown, pane,
                 {.colour = QColor(annotation.colour()),
                  .weight = RoiStyle::Weight::Selected,
                  .line = lineOn(slides, *slideOf(slides, annotation), pane.slide)});
        if (reshapable() && shown.kind != Roi::Kind::Points)
            paintHandles(painter, handlesOf(annotation, slides, pane));
    };
    for (const Annotation* selected : marked(set_)) {
        if (!drag_ || drag_->to == drag_->from) {
            if (const Roi* shown = layer_.placed().roiOn(selected - set_.all().data(), pane.slide))
                mark(*selected, *shown);
            continue;
        }
        Annotation dragged = *selected;
        follow(dragged, *drag_);
        const std::optional<Roi> shown = roiOn(slides, dragged, pane.slide);
        if (shown)
            mark(dragged, *shown);
        if (shown && drag_->vertex && pane.slide == drag_->slide)
            paintRoiLabel(painter, *shown, pane, sizeText(dragged.roi, layer_.mppOf(dragged)));
    }
    if (const std::optional<Handle> taken = handleTaken(pane)) {
        painter.setPen(QPen(Qt::black, 1.5));
        painter.setBrush(Qt::yellow);
        painter.drawRect(QRectF(taken->position - QPointF(5, 5), QSizeF(10, 10)));
    }
}

} // namespace stainscope
