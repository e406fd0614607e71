#include "ui/review/findings.h"

#include "ui/charts/case_charts.h"
#include "ui/graph/graph_panel.h"
#include "ui/review/case_page.h"
#include "ui/review/gallery.h"
#include "ui/review/heatmap_bar.h"
#include "ui/review/patch_inspector.h"
#include "ui/review/verdict_panel.h"
#include "ui/review/what_if_panel.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/scrolled.h"

#include <QVBoxLayout>

namespace stainscope {

Findings::Findings(Document& document, AnalysisRunner& runner, CasePage& page, QWidget* parent)
    : QWidget(parent), verdict_(new VerdictPanel(document, runner)),
      gallery_(new Gallery(document)), graph_(new GraphPanel(document)) {
    auto* whatIf = new WhatIfPanel(document, runner);
    const int patchTab = addTab(tr("Patches"), {gallery_, new PatchInspector(document)});
    addTab(tr("Charts"), {new CaseCharts(document)});
    addTab(tr("Graph"), {graph_});
    const int whatIfTab = addTab(tr("What if"), {whatIf});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(verdict_);
    layout->addWidget(tabs_, 1);
    layout->addStretch();

    CaseViewer* viewer = &page.viewer();
    connect(&page.heatmapBar(), &HeatmapBar::heatmapChanged, gallery_, &Gallery::setHeatmap);
    connect(viewer, &CaseViewer::nodeClicked, this,
            [=, this] { tabs_->setCurrentIndex(patchTab); });
    connect(viewer, &CaseViewer::whatIfRegionDrawn, this,
            [=, this](std::size_t /*slide*/, const std::vector<std::size_t>& nodes) {
                tabs_->setCurrentIndex(whatIfTab);
                whatIf->leaveOutRegion(nodes);
            });
    connect(graph_, &GraphPanel::overlaysChanged, viewer, &CaseViewer::setOverlays);
    connect(whatIf, &WhatIfPanel::drawRegionRequested, viewer, &CaseViewer::startWhatIfRegion);
    connect(whatIf, &WhatIfPanel::regionCleared, viewer, &CaseViewer::clearWhatIfRegion);
    connect(&document, &Document::modelChanged, this, [=, this, &document] {
        if (const auto card = document.modelCard())
            tabs_->setTabText(patchTab, nn::usesNuclei(card->settings.architecture)
                                            ? tr("Nuclei")
                                            : tr("Patches"));
    });
    connect(&document, &Document::modelChanged, this,
            [this, &document] { tabs_->setHidden(document.caseModelName().empty()); });
}

void Findings::showTabOf(const QWidget* part) {
    for (int tab = 0; tab < tabs_->count(); ++tab)
        if (tabs_->widget(tab)->isAncestorOf(part))
            tabs_->setCurrentIndex(tab);
}

int Findings::addTab(const QString& title, std::initializer_list<QWidget*> parts) {
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    for (QWidget* part : parts)
        layout->addWidget(part);
    layout->addStretch(1);
    return tabs_->addTab(scrolled(content), title);
}

} // namespace stainscope
