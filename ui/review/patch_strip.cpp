#include "ui/review/patch_strip.h"

#include "ui/widgets/text.h"
#include "viz/view/patch_picture.h"
#include "viz/view/scene.h"

#include <QCoreApplication>
#include <QPainter>
#include <QScrollBar>
#include <QWheelEvent>

#include <algorithm>
#include <utility>

namespace stainscope {

namespace {

/// The patch of `slide` at the place of `node`, if there is tissue there.
std::optional<std::size_t> nodeAtSamePlace(const CaseSlides& slides, const CasePatches& patches,
                                           std::size_t node, std::size_t slide) {
    const auto [from, patch] = patches.placeOf(node);
    return patches.grids[slide]
        .patchAt(samePlace(slides, from, patches.grids[from].patch(patch).centre(), slide))
        .transform([&](std::size_t found) { return patches.firstNode(slide) + found; });
}

} // namespace

PatchStrip::PatchStrip(Document& document, const QString& accessibleName, int side, Flow flow)
    : document_(document) {
    setObjectName("patchStrip");
    setAccessibleName(accessibleName);
    setViewMode(IconMode);
    setMovement(Static);
    setResizeMode(Adjust);
    setWrapping(flow == Flow::Wrapping);
    setIconSize({side, side});
    setFocusPolicy(Qt::TabFocus);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(isWrapping() ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAlwaysOn);
    setHorizontalScrollMode(ScrollPerPixel);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    setFont(small);

    // Queued, because revealing a patch may replace the item that was clicked.
    for (const auto signal : {&PatchStrip::clicked, &PatchStrip::activated}) {
        connect(this, signal, this, [this](const QModelIndex& index) {
            QMetaObject::invokeMethod(
                this,
                [this, row = index.row(), generation = generation_] {
                    if (generation == generation_)
                        reveal(row);
                },
                Qt::QueuedConnection);
        });
    }
    connect(&document, &Document::selectedNodeChanged, this, &PatchStrip::markSelectedNode);
}

void PatchStrip::setThumbnails(std::vector<Thumbnail> thumbnails) {
    setThumbnails(std::move(thumbnails), document_.analysis());
}

void PatchStrip::setThumbnails(std::vector<Thumbnail> thumbnails,
                               std::shared_ptr<const Analysis> analysis) {
    thumbnails_ = std::move(thumbnails);
    analysis_ = thumbnails_.empty() ? nullptr : std::move(analysis);
    lastChosen_ = -1;
    missing_ = thumbnails_.size();
    ++generation_;
    loading_.cancel();
    clear();

    const bool hasCaptions = !thumbnails_.empty() && !thumbnails_.front().caption.isEmpty();
    const int lines = hasCaptions ? 2 + thumbnails_.front().caption.count('\n') : 1;
    setGridSize(iconSize() + QSize(8, 9 + fontMetrics().height() * lines));
    for (const Thumbnail& thumbnail : thumbnails_) {
        const std::size_t slide =
            thumbnail.slide.value_or(analysis_->patches.placeOf(thumbnail.node).slide);
        const QString stain =
            QString::fromStdString(document_.slides().slides.at(slide).entry.stain);
        auto* item =
            new QListWidgetItem(hasCaptions ? stain + '\n' + thumbnail.caption : stain, this);
        item->setToolTip(plainToolTip(thumbnail.toolTip.isEmpty() ? stain : thumbnail.toolTip));
        item->setSizeHint(gridSize() - QSize(2, 2));
        setPicture(count() - 1, {});
    }
    fitHeight();
    markSelectedNode();
    if (isVisible())
        loadPictures();
}

void PatchStrip::loadPictures() {
    if (missing_ == 0 || loading_.isActive())
        return;
    missing_ = thumbnails_.size();
    const auto deliver = document_.jobs().relay(
        this, [this, generation = generation_](int row, const QImage& picture) {
            if (generation != generation_)
                return;
            setPicture(row, picture);
            --missing_;
        });
    const int side = qRound(iconSize().width() * devicePixelRatio());
    loading_ = document_.jobs().start(
        Lane::Read, {}, this,
        [slides = document_.slides(), analysis = analysis_, wanted = thumbnails_, side,
         deliver](const Progress& progress) {
            for (int row = 0; const Thumbnail& each : wanted) {
                progress.throwIfCancelled();
                deliver(row++, each.slide
                                   ? samePlacePicture(slides, analysis->patches, each.node,
                                                      *each.slide, side)
                                   : patchPicture(slides, analysis->patches, each.node, side));
            }
        },
        [] {});
}

void PatchStrip::setPicture(int row, const QImage& picture) {
    QPixmap pixmap(iconSize() * devicePixelRatio());
    pixmap.setDevicePixelRatio(devicePixelRatio());
    pixmap.fill(palette().midlight().color());
    {
        QPainter painter(&pixmap);
        const QRectF whole(QPointF(), iconSize());
        painter.drawImage(whole, picture);
        const QColor frame = thumbnails_.at(row).frame;
        painter.setPen(frame.isValid() ? QPen(frame, 6) : QPen(palette().mid(), 2));
        painter.drawRect(whole);
    }
    QIcon icon(pixmap);
    // Otherwise selecting it would tint the stain.
    icon.addPixmap(pixmap, QIcon::Selected);
    item(row)->setIcon(icon);
}

bool PatchStrip::shows(std::size_t node) const {
    return std::ranges::contains(thumbnails_, node, &Thumbnail::node);
}

void PatchStrip::step(int offset) {
    if (count() > 0)
        reveal(std::clamp(lastChosen_ + offset, 0, count() - 1));
}

void PatchStrip::reveal(int row) {
    lastChosen_ = row;
    const Thumbnail& picked = thumbnails_.at(row);
    const auto there = picked.slide.and_then([&](std::size_t slide) {
        return nodeAtSamePlace(document_.slides(), analysis_->patches, picked.node, slide);
    });
    if (analysis_ == document_.analysis())
        document_.revealNode(there.value_or(picked.node));
    else
        Q_EMIT chosen(there.value_or(picked.node));
}

void PatchStrip::markSelectedNode() {
    const auto found = std::ranges::find_if(thumbnails_, [this](const Thumbnail& thumbnail) {
        return !thumbnail.slide && thumbnail.node == document_.selectedNode();
    });
    if (found == thumbnails_.end() || analysis_ != document_.analysis())
        clearSelection();
    else
        setCurrentRow(static_cast<int>(found - thumbnails_.begin()));
}

void PatchStrip::fitHeight() {
    if (count() == 0) {
        setFixedHeight(0);
    } else if (isWrapping()) {
        const int columns = std::max(1, (viewport()->width() - 1) / gridSize().width());
        setFixedHeight((count() + columns - 1) / columns * gridSize().height());
    } else {
        setFixedHeight(gridSize().height() + horizontalScrollBar()->sizeHint().height());
    }
}

void PatchStrip::resizeEvent(QResizeEvent* event) {
    QListWidget::resizeEvent(event);
    fitHeight();
}

void PatchStrip::showEvent(QShowEvent* event) {
    QListWidget::showEvent(event);
    loadPictures();
}

void PatchStrip::wheelEvent(QWheelEvent* event) {
    if (isWrapping())
        event->ignore();
    else
        QCoreApplication::sendEvent(horizontalScrollBar(), event);
}

} // namespace stainscope
