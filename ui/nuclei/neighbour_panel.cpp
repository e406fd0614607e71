#include "ui/nuclei/neighbour_panel.h"

#include "core/pipeline/export/anonymised.h"
#include "core/pipeline/patch_facts.h"
#include "ui/charts/figure_actions.h"
#include "ui/widgets/text.h"
#include "viz/charts/measure_charts.h"
#include "viz/nuclei/neighbour_overlay.h"

#include <QToolButton>
#include <QVBoxLayout>

namespace stainscope {

NeighbourPanel::NeighbourPanel(Document& document, QWidget* parent)
    : QWidget(parent), document_(document),
      onSlides_(new QCheckBox(tr("Show the graph over the nuclei"))), summary_(paragraph()) {
    onSlides_->setObjectName("showNeighbourGraph");
    auto* save = saveButton(figureActions(document.jobs(), this, "graph", [this] {
        const Anonymiser anonymiser(document_.project(), document_.exportNaming());
        const Analysis& analysis = *document_.analysis();
        return captioned(neighbourFigure(anonymised(document_.slides(), anonymiser), analysis), {},
                         analysisNote(analysis));
    }));
    save->setText(tr("Figure of the graph"));
    save->setAccessibleName(tr("Save or copy the figure of the graph"));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(onSlides_);
    layout->addWidget(summary_);
    layout->addWidget(paragraph(tr("A line leads from each nucleus to each of its neighbours, in "
                                   "the colour of its coefficient: red raises the nucleus's "
                                   "attention, and blue lowers it. Two that are each other's "
                                   "neighbours draw half of the line each."),
                                TextRole::Faint));
    layout->addWidget(save);

    connect(onSlides_, &QCheckBox::toggled, this, &NeighbourPanel::rebuild);
    connect(&document, &Document::analysisChanged, this, &NeighbourPanel::rebuild);
    rebuild();
}

void NeighbourPanel::rebuild() {
    job_.cancel();
    Q_EMIT overlayChanged(nullptr);
    const auto analysis = document_.analysis();
    const bool hasGraph = analysis && hasNeighbourGraph(analysis->explanation);
    setVisible(hasGraph);
    if (!hasGraph)
        return;
    const std::size_t count = analysis->patches.nodeCount();
    summary_->setText(tr("%L1 nuclei, with %L2 edges to their neighbours")
                          .arg(count)
                          .arg(analysis->explanation.edges.size() - count));
    if (onSlides_->isChecked())
        job_ = document_.jobs().start(
            Lane::Read, {}, this,
            [analysis](const Progress&) { return std::make_shared<NeighbourOverlay>(*analysis); },
            [this](const std::shared_ptr<const Overlay>& graph) { Q_EMIT overlayChanged(graph); });
}

} // namespace stainscope
