#include "ui/nuclei/nucleus_inspector.h"

#include "core/pipeline/patch_facts.h"
#include "ui/review/patch_scores.h"
#include "ui/review/patch_strip.h"
#include "ui/widgets/text.h"
#include "viz/charts/axis_scale.h"
#include "viz/nuclei/neighbour_overlay.h"

#include <QVBoxLayout>

#include <utility>

namespace stainscope {

NucleusInspector::NucleusInspector(Document& document, QWidget* parent)
    : QWidget(parent), title_(paragraph({}, TextRole::Heading)),
      picture_(new PatchStrip(document, tr("Selected nucleus"), 100, PatchStrip::Flow::Wrapping)),
      scores_(new PatchScores),
      heading_(plainLabel(tr("Neighbours, by coefficient"), TextRole::Heading)),
      note_(paragraph({}, TextRole::Faint)),
      neighbours_(
          new PatchStrip(document, tr("Neighbouring nuclei"), 66, PatchStrip::Flow::Wrapping)) {
    title_->setObjectName("nucleusTitle");
    picture_->setFixedWidth(110);
    for (PatchStrip* strip : {picture_, neighbours_}) {
        strip->setSelectionMode(QAbstractItemView::NoSelection);
        connect(strip, &PatchStrip::chosen, this, &NucleusInspector::chosen);
    }
    auto* top = new QHBoxLayout;
    top->addWidget(picture_, 0, Qt::AlignTop);
    top->addWidget(scores_, 1);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(title_);
    layout->addLayout(top);
    for (QWidget* part : std::initializer_list<QWidget*>{heading_, neighbours_, note_})
        layout->addWidget(part);
    hide();
}

void NucleusInspector::setNucleus(const std::shared_ptr<const Analysis>& analysis,
                                  std::optional<std::size_t> node) {
    setVisible(node.has_value());
    if (!node) {
        for (PatchStrip* strip : {picture_, neighbours_})
            strip->setThumbnails({});
        return;
    }
    const auto [slide, patch] = analysis->patches.placeOf(*node);
    const SlidePoint centre = analysis->patches.grids[slide].patch(patch).centre();
    title_->setText(tr("Nucleus at %1, %2 px").arg(qRound(centre.x)).arg(qRound(centre.y)));
    picture_->setThumbnails({{.node = *node}}, analysis);
    scores_->setNode(analysis->explanation, *node);
    showNeighbours(analysis, *node);
}

void NucleusInspector::showNeighbours(const std::shared_ptr<const Analysis>& analysis,
                                      std::size_t node) {
    const std::vector<Neighbour> neighbours = neighboursOfNucleus(analysis->explanation, node);
    std::vector<Thumbnail> thumbnails;
    const float largest = largestCoefficient(analysis->explanation);
    double sum = 0;
    // Numbered as on the tissue.
    for (int number = 0; const Neighbour& neighbour : neighbours) {
        const QString name = neighbour.node == node ? tr("Itself") : QString::number(++number);
        const QString coefficient = formatValue(neighbour.attention, 2);
        thumbnails.push_back(
            {.node = neighbour.node,
             .caption = tr("%1: %2").arg(name, coefficient),
             .toolTip = tr("Coefficient %1").arg(formatValue(neighbour.attention, 4)),
             .frame = coefficientColour(neighbour.attention, largest)});
        sum += neighbour.attention;
    }
    heading_->setVisible(!neighbours.empty());
    neighbours_->setVisible(!neighbours.empty());
    neighbours_->setThumbnails(std::move(thumbnails), analysis);
    note_->setText(
        neighbours.empty()
            ? tr("This model judges each nucleus without its neighbours.")
            : tr("Each lies between −1 and 1. Their mean, %1, sets this nucleus's attention.")
                  .arg(formatValue(sum / static_cast<double>(neighbours.size()), 2)));
}

} // namespace stainscope
