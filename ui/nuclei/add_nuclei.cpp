#include "ui/nuclei/add_nuclei.h"

#include "ui/nuclei/neighbour_panel.h"
#include "ui/nuclei/nuclei_layer.h"
#include "ui/nuclei/patch_descent.h"
#include "ui/nuclei/study_dialog.h"
#include "ui/review/case_page.h"
#include "ui/review/patch_inspector.h"
#include "ui/viewer/case_viewer.h"
#include "ui/window/workbench.h"
#include "viz/nuclei/neighbour_overlay.h"

#include <QAction>
#include <QCoreApplication>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Nuclei)
};

void addNeighbourOverlays(Workbench& bench) {
    CaseViewer* viewer = &bench.viewer();
    QObject::connect(bench.frame()->findChild<NeighbourPanel*>(), &NeighbourPanel::overlayChanged,
                     viewer, [viewer](const std::shared_ptr<const Overlay>& graph) {
                         viewer->setOverlay("neighbour graph", graph, 0);
                     });
    const Document* document = &bench.document();
    QObject::connect(document, &Document::selectedNodeChanged, viewer, [=] {
        const auto node = document->selectedNode();
        const bool isNucleus = node && document->analysis()->explanation.ofNuclei;
        viewer->setOverlay(
            "neighbours",
            isNucleus ? std::make_shared<NeighbourMarks>(*document->analysis(), *node) : nullptr,
            NeighbourMarks::height);
    });
}

void addDescent(Workbench& bench, const CasePage& page) {
    auto* descent = new PatchDescent(bench.document(), bench.viewer(), page.heatmapBar());
    bench.frame()->findChild<PatchInspector*>()->addBelowScores(descent);
    QAction* action = bench.addCommand(
        Workbench::Menu::Go, {"patchNuclei", Text::tr("Down to the patch's nuclei, or back"),
                              Qt::Key_Backspace, Workbench::Needs::Nothing, [&bench, descent] {
                                  bench.showPanel(descent);
                                  descent->goDownOrUp();
                              }});
    action->setEnabled(false);
    QObject::connect(&bench.document(), &Document::selectedNodeChanged, descent,
                     [=] { action->setEnabled(descent->canGoDown()); });
}

} // namespace

void addNuclei(Workbench& bench) {
    const CasePage& page = *bench.frame()->findChild<CasePage*>();
    new NucleiLayer(bench, page.annotations());
    addNeighbourOverlays(bench);
    addDescent(bench, page);

    const auto makeStudy = [&bench] {
        auto* dialog = new StudyDialog(bench.document(), bench.frame());
        dialog->setLicenceGate([&bench](const auto& proceed) { bench.withLicence(proceed); });
        return dialog;
    };
    using Needs = Workbench::Needs;
    bench.addCommand(
        Workbench::Menu::Model,
        {"studyNeighbourhoods",
         Text::tr("&Neighbourhood study…"),
         {},
         Needs::Labels,
         [&bench, makeStudy] { bench.showToolWindow("study", Needs::Labels, makeStudy); }});
}

} // namespace stainscope
