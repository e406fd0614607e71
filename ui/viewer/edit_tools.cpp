#include "ui/viewer/edit_tools.h"

#include "viz/view/pane_marks.h"
#include "viz/view/shapes.h"

#include <QPainter>
#include <QPainterStateGuard>

#include <utility>

namespace stainscope {
namespace {

constexpr QColor whatIfColour{255, 110, 235};

/// With points along its sides, so that it bends with an alignment.
std::vector<SlidePoint> subdivided(const std::vector<SlidePoint>& outline) {
    const int steps = outline.size() < 16 ? 16 : 1;
    std::vector<SlidePoint> points;
    for (std::size_t i = 0; i < outline.size(); ++i)
        for (int step = 0; step < steps; ++step)
            points.push_back(outline[i] + (outline[(i + 1) % outline.size()] - outline[i]) *
                                              (1. * step / steps));
    return points;
}

std::vector<SlidePoint> outlineOf(const Roi& region) {
    return region.outlines().front().vertices;
}

} // namespace

void EditTools::setTool(Tool tool) {
    change(tool, nullptr);
}

void EditTools::takeUp(std::shared_ptr<PointerTool> tool) {
    const Tool which = tool ? Tool::TakenUp : Tool::Move;
    change(which, std::move(tool));
}

std::vector<std::shared_ptr<PointerTool>> EditTools::listening() const {
    if (tool_ != Tool::Move && !inHand_)
        return {};
    std::vector tools = added_;
    if (inHand_)
        tools.insert(tools.begin(), inHand_);
    return tools;
}

void EditTools::change(Tool tool, std::shared_ptr<PointerTool> inHand) {
    const auto editsMask = [](Tool which) {
        return which == Tool::TissueIn || which == Tool::TissueOut;
    };
    for (const auto& last : listening())
        last->abandon();
    inHand_ = std::move(inHand);
    const Tool before = std::exchange(tool_, tool);
    sketch_.reset();
    landmarks_.cancel();
    if (editsMask(tool) || editsMask(before))
        state_.changeOptions(
            [&](ViewOptions& options) { options.showsTissueMask = editsMask(tool); });
    Q_EMIT changed();
    Q_EMIT toolChanged();
}

void EditTools::setShape(Shape shape) {
    shape_ = shape;
    sketch_.reset();
    Q_EMIT changed();
}

std::optional<PaneGeometry> EditTools::sketchPane() const {
    if (!sketch_)
        return {};
    return state_.paneOf(sketch_->slide()).transform([&](std::size_t pane) {
        return state_.scene().geometryOf(pane);
    });
}

void EditTools::press(const PaneGeometry& pane, QPointF position) {
    const bool canDraw = tool_ == Tool::WhatIf ? state_.scene().gridOf(pane.slide) != nullptr
                                               : state_.slides()[pane.slide].slide != nullptr;
    if (!canDraw)
        sketch_.reset();
    else if (!sketch_ || sketch_->slide() != pane.slide)
        sketch_.emplace(shape_, pane, position);
    Q_EMIT changed();
}

void EditTools::move(QPointF position, bool isPressed) {
    if (const auto pane = sketchPane())
        sketch_->move(*pane, position, isPressed);
}

void EditTools::release(QPointF position) {
    if (const auto pane = sketchPane(); pane && sketch_->release(*pane, position))
        finish();
}

void EditTools::finish() {
    const std::optional<PaneGeometry> pane = sketchPane();
    if (!pane)
        return;
    const std::optional<Roi> region = sketch_->finish(*pane);
    sketch_.reset();
    Q_EMIT changed();
    if (!region)
        return;
    const std::vector<SlidePoint> outline = outlineOf(*region);
    if (tool_ == Tool::WhatIf) {
        askWhatIf(pane->slide, outline);
        return;
    }
    const CaseSlide& slide = state_.slides()[pane->slide];
    SlideEdits edits = slide.edits;
    edits.regions.push_back({outline, tool_ == Tool::TissueIn});
    const QString text =
        tool_ == Tool::TissueIn ? tr("Draw tissue in on %1") : tr("Draw tissue out on %1");
    Q_EMIT editRequested({pane->slide, edits, text.arg(QString::fromStdString(slide.entry.stain))});
}

void EditTools::askWhatIf(std::size_t slide, const std::vector<SlidePoint>& outline) {
    const Scene& scene = state_.scene();
    const auto isPlaced = [&](std::size_t index) {
        const CaseSlide& other = state_.slides()[index];
        return other.slide && other.alignment.doubt().empty();
    };
    whatIf_.assign(state_.slides().size(), {});
    std::vector<std::size_t> nodes;
    for (std::size_t other = 0; other < whatIf_.size(); ++other) {
        const PatchGrid* grid = scene.gridOf(other);
        if (!grid || (other != slide && !(isPlaced(slide) && isPlaced(other))))
            continue;
        for (const SlidePoint point : subdivided(outline))
            whatIf_[other].push_back(samePlace(scene.slides, slide, point, other));
        const QPolygonF region = onScreen(whatIf_[other], {});
        const QRectF box = region.boundingRect();
        const std::size_t firstNode = scene.patches->firstNode(other);
        for (std::size_t patch = 0; patch < grid->corners.size(); ++patch) {
            const auto [x, y] = grid->patch(patch).centre();
            if (box.contains(x, y) && region.containsPoint({x, y}, Qt::OddEvenFill))
                nodes.push_back(firstNode + patch);
        }
    }
    Q_EMIT whatIfDrawn(slide, nodes);
}

void EditTools::placeLandmark(const PaneGeometry& pane, QPointF position) {
    const std::optional<EditRequest> request = landmarks_.click(pane, position);
    Q_EMIT changed();
    if (request)
        Q_EMIT editRequested(*request);
}

std::optional<EditRequest> EditTools::removalAt(const PaneGeometry& pane, QPointF position) const {
    if (tool_ == Tool::Landmarks)
        return landmarks_.removalAt(pane, position);
    if (!state_.options().showsTissueMask)
        return {};
    const CaseSlide& slide = state_.slides()[pane.slide];
    SlideEdits edits = slide.edits;
    for (auto region = edits.regions.end(); region != edits.regions.begin();) {
        if (!onScreen((--region)->outline, pane).containsPoint(position, Qt::OddEvenFill))
            continue;
        edits.regions.erase(region);
        return EditRequest{
            pane.slide, edits,
            tr("Remove region from %1").arg(QString::fromStdString(slide.entry.stain))};
    }
    return {};
}

bool EditTools::escape() {
    if (tool_ == Tool::Move)
        return false;
    const bool isHalfDone = landmarks_.cancel() || sketch_;
    setTool(isHalfDone ? tool_ : Tool::Move);
    return true;
}

void EditTools::clearWhatIf() {
    whatIf_.clear();
    Q_EMIT changed();
}

void EditTools::reset() {
    whatIf_.clear();
    setTool(Tool::Move);
}

QString EditTools::hint() const {
    for (const auto& tool : listening())
        if (QString text = tool->hint(); !text.isEmpty())
            return text;
    if (tool_ == Tool::Move || tool_ == Tool::TakenUp)
        return {};
    if (tool_ == Tool::Landmarks)
        return landmarks_.hint();
    if (tool_ == Tool::WhatIf && !state_.scene().patches)
        return tr("Analyse the case first, then draw a region to leave out.");
    if (sketch_)
        return shape_ == Shape::Polygon
                   ? tr("Double-click or Enter closes the region. Esc drops it.")
                   : QString();
    if (tool_ == Tool::WhatIf)
        return tr("Draw a region to see the verdict without it. Hold Space to pan; Esc ends.");
    return (tool_ == Tool::TissueIn ? tr("Draw around tissue to include.")
                                    : tr("Draw around what to leave out.")) +
           ' ' + tr("Alt+click removes a region. Hold Space to pan; Esc ends.");
}

void EditTools::paint(QPainter& painter) const {
    for (const PaneGeometry& pane : state_.scene().geometries()) {
        const QPainterStateGuard guard(&painter);
        painter.setClipRect(pane.frame);
        if (pane.slide < whatIf_.size())
            paintOutline(painter, onScreen(whatIf_[pane.slide], pane), whatIfColour);
        if (sketch_ && sketch_->slide() == pane.slide)
            paintOutline(painter, onScreen(outlineOf(sketch_->roi(pane)), pane),
                         tool_ == Tool::WhatIf ? whatIfColour
                                               : drawnRegionColour(tool_ == Tool::TissueIn));
        if (tool_ == Tool::Landmarks)
            landmarks_.paint(painter, pane);
        for (const auto& tool : listening()) {
            const QPainterStateGuard own(&painter);
            tool->paint(painter, pane);
        }
    }
}

} // namespace stainscope
