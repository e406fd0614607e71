#include "ui/review/case_page.h"

#include "ui/annotations/annotation_set.h"
#include "ui/review/heatmap_bar.h"
#include "ui/viewer/case_viewer.h"

#include <QVBoxLayout>

namespace stainscope {

CasePage::CasePage(Document& document, QWidget* parent)
    : QWidget(parent), viewer_(new CaseViewer), heatmapBar_(new HeatmapBar(document)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(viewer_, 1);
    layout->addWidget(heatmapBar_);
    heatmapBar_->hide();
    setFocusProxy(viewer_);

    connect(&document, &Document::slidesChanged, this,
            [this, &document] { viewer_->setCase(document.slides()); });
    connect(&document, &Document::analysisChanged, this, [this, &document] {
        const auto analysis = document.analysis();
        viewer_->setPatches({analysis, analysis ? &analysis->patches : nullptr});
    });
    connect(&document, &Document::modelChanged, this,
            [this, &document] { heatmapBar_->setVisible(!document.caseModelName().empty()); });
    connect(&document, &Document::selectedNodeChanged, this,
            [this, &document] { viewer_->setSelectedNode(document.selectedNode()); });
    connect(&document, &Document::nodeRevealed, viewer_, &CaseViewer::centreOnNode);
    connect(viewer_, &CaseViewer::nodeClicked, &document,
            [&document](std::size_t node) { document.selectNode(node); });
    connect(viewer_, &CaseViewer::editsRequested, &document, &Document::editSlide);
    connect(heatmapBar_, &HeatmapBar::heatmapChanged, viewer_, &CaseViewer::setHeatmap);
    connect(heatmapBar_, &HeatmapBar::heatmapStyleChanged, viewer_, &CaseViewer::setHeatmapStyle);
    // After the viewer, which clears its overlays for a new case, has been told of one.
    annotations_ = new AnnotationSet(document, this);
}

} // namespace stainscope
