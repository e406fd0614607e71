#include "ui/review/gallery.h"

#include "ui/widgets/text.h"

#include <QVBoxLayout>

#include <utility>

namespace stainscope {

Gallery::Gallery(Document& document, QWidget* parent)
    : QWidget(parent),
      strip_(new PatchStrip(document, tr("Gallery"), 56, PatchStrip::Flow::OneRow)) {
    auto* ends = new QHBoxLayout;
    for (QToolButton* end : {highest_, lowest_}) {
        end->setCheckable(true);
        end->setAutoExclusive(true);
        end->setFocusPolicy(Qt::TabFocus);
        ends->addWidget(end);
    }
    highest_->setChecked(true);
    ends->addStretch();
    ends->addWidget(plainLabel(tr("J and K step through"), TextRole::Faint));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(ends);
    layout->addWidget(strip_);
    connect(highest_, &QToolButton::toggled, this, &Gallery::refresh);
    refresh();
}

void Gallery::setHeatmap(std::shared_ptr<const Heatmap> heatmap) {
    heatmap_ = std::move(heatmap);
    refresh();
}

void Gallery::switchEnd() {
    (highest_->isChecked() ? lowest_ : highest_)->setChecked(true);
}

void Gallery::refresh() {
    std::vector<Thumbnail> thumbnails;
    if (heatmap_) {
        highest_->setText(heatmap_->isSigned ? tr("Most for") : tr("Highest"));
        lowest_->setText(heatmap_->isSigned ? tr("Most against") : tr("Lowest"));
        const End end = highest_->isChecked() ? End::Highest : End::Lowest;
        for (const std::size_t node : extremeNodes(heatmap_->values, end, 24)) {
            const float value = heatmap_->values[node];
            if (heatmap_->isSigned && (end == End::Highest ? value <= 0 : value >= 0))
                break;
            thumbnails.push_back(
                {.node = node,
                 .toolTip = tr("%1: %2").arg(heatmap_->title, QString::number(value, 'g', 3))});
        }
    }
    strip_->setThumbnails(std::move(thumbnails));
    setVisible(heatmap_ != nullptr);
}

} // namespace stainscope
