#include "ui/viewer/landmark_editor.h"

#include "core/pipeline/slide_keys.h"
#include "viz/view/colours.h"
#include "viz/view/text_line.h"

#include <QPainter>

#include <utility>

namespace stainscope {
namespace {

constexpr double markRadius = 7;

void paintMark(QPainter& painter, QPointF at, const QColor& colour, const QString& label) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(Qt::white, 4), QPen(colour, 2)}) {
        painter.setPen(pen);
        painter.drawEllipse(at, markRadius, markRadius);
    }
    painter.drawPoint(at);
    const QRectF plate(at + QPointF(markRadius, -markRadius - 14), QSizeF(20, 16));
    painter.fillRect(plate, QColor(255, 255, 255, 225));
    painter.setPen(Qt::black);
    painter.setFont(captionFont(painter.font(), true));
    painter.drawText(plate, Qt::AlignCenter, label);
}

} // namespace

QString LandmarkEditor::stainOf(std::size_t slide) const {
    return QString::fromStdString(slides_[slide].entry.stain);
}

std::vector<LandmarkEditor::Mark> LandmarkEditor::marksOn(std::size_t slide) const {
    std::vector<Mark> marks;
    for (std::size_t owner = reference() + 1; owner < slides_.size(); ++owner) {
        if (slide != reference() && slide != owner)
            continue;
        const auto pairs = landmarksBetween(slides_[reference()], slides_[owner]);
        for (std::size_t index = 0; const LandmarkPair& pair : pairs)
            marks.push_back(
                {owner, index++, slide == reference() ? pair.onReference : pair.onMoving});
    }
    return marks;
}

std::optional<LandmarkEditor::Mark> LandmarkEditor::markAt(const PaneGeometry& pane,
                                                           QPointF position) const {
    std::optional<Mark> nearest;
    double reach = markRadius + 2;
    for (const Mark& mark : marksOn(pane.slide)) {
        const double away = distance(pane.toScreen(mark.point), toScreenPoint(position));
        if (away <= reach) {
            reach = away;
            nearest = mark;
        }
    }
    return nearest;
}

std::optional<EditRequest> LandmarkEditor::click(const PaneGeometry& pane, QPointF position) {
    if (!slides_[pane.slide].slide)
        return {};
    Mark mark{.owner = pane.slide, .point = pane.toScreen.inverse()(toScreenPoint(position))};
    // One spot on the reference can serve every other stain.
    if (const auto earlier = markAt(pane, position))
        mark.point = earlier->point;
    if (!firstHalf_ || (firstHalf_->owner == reference()) == (pane.slide == reference())) {
        firstHalf_ = mark;
        return {};
    }
    Mark moving = *std::exchange(firstHalf_, std::nullopt);
    if (moving.owner == reference())
        std::swap(moving, mark);

    SlideEdits edits = slides_[moving.owner].edits;
    std::vector<LandmarkPair>& pairs = edits.landmarks[slides_[reference()].fingerprint];
    // A spot has one partner, so pairing it again corrects the earlier pair.
    std::erase_if(pairs, [&](const LandmarkPair& pair) {
        return pair.onReference == mark.point || pair.onMoving == moving.point;
    });
    pairs.push_back({mark.point, moving.point});
    return EditRequest{moving.owner, edits, tr("Add landmark to %1").arg(stainOf(moving.owner))};
}

std::optional<EditRequest> LandmarkEditor::removalAt(const PaneGeometry& pane,
                                                     QPointF position) const {
    const std::optional<Mark> mark = markAt(pane, position);
    if (!mark)
        return {};
    SlideEdits edits = slides_[mark->owner].edits;
    const auto entry = edits.landmarks.find(slides_[reference()].fingerprint);
    entry->second.erase(entry->second.begin() + static_cast<std::ptrdiff_t>(mark->index));
    if (entry->second.empty())
        edits.landmarks.erase(entry);
    return EditRequest{mark->owner, edits, tr("Remove landmark from %1").arg(stainOf(mark->owner))};
}

bool LandmarkEditor::cancel() {
    return std::exchange(firstHalf_, std::nullopt).has_value();
}

QString LandmarkEditor::hint() const {
    if (slides_.size() < 2 || !slides_[reference()].slide)
        return tr("Landmarks need the reference slide and at least one other.");
    if (!firstHalf_)
        return tr("Click a spot on %1, then the same spot on another stain. Alt+click removes a "
                  "pair. Unlock the panes to move one alone.")
            .arg(stainOf(reference()));
    return firstHalf_->owner == reference()
               ? tr("Now click the same spot on another stain.")
               : tr("Now click the same spot on %1.").arg(stainOf(reference()));
}

void LandmarkEditor::paint(QPainter& painter, const PaneGeometry& pane) const {
    for (const Mark& mark : marksOn(pane.slide))
        paintMark(painter, toQPoint(pane.toScreen(mark.point)),
                  stainColour(slides_[mark.owner].entry.stain), QString::number(mark.index + 1));
    if (firstHalf_ && firstHalf_->owner == pane.slide)
        paintMark(painter, toQPoint(pane.toScreen(firstHalf_->point)), Qt::black, "?");
}

} // namespace stainscope
