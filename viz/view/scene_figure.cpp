#include "viz/view/scene_figure.h"

#include "viz/view/legend.h"
#include "viz/view/scene_painter.h"

#include <QObject>
#include <QPainter>

#include <algorithm>
#include <utility>

namespace stainscope {
namespace {

/// Without the reasons, which name files, and files name patients.
PaneNotes notesForFigure(const Scene& scene, const Pane& pane) {
    const CaseSlide& slide = scene.slides.slides[pane.slide];
    if (!slide.problem.empty())
        return {.absence = QObject::tr("This slide could not be opened.")};
    if (!slide.slide)
        return {.details = QObject::tr("features only")};
    const bool isDoubtful =
        !slide.alignment.doubt().empty() ||
        (pane.second && !scene.slides.slides[pane.second->slide].alignment.doubt().empty());
    return {.warning = isDoubtful ? QObject::tr("alignment doubtful") : QString(),
            .details = slide.slide->info().synthetic ? QObject::tr("synthetic") : QString()};
}

} // namespace

Figure sceneFigure(Scene scene, Progress progress) {
    constexpr double narrowestLegend = 660;
    const QSizeF grid = scene.gridSize();
    const bool hasLegend = scene.hasLegend();
    const QRectF legend(0, grid.height(), std::max(grid.width(), hasLegend ? narrowestLegend : 1),
                        hasLegend ? legendHeight : 1);
    return {{legend.width(), legend.bottom()},
            [scene = std::move(scene), progress = std::move(progress), legend](QPainter& painter) {
                const auto notes = [&](const Pane& pane) {
                    progress.report(static_cast<double>(&pane - scene.panes.data() + 1) /
                                    static_cast<double>(scene.panes.size()));
                    return notesForFigure(scene, pane);
                };
                paintPanes(painter, scene,
                           {.tiles = waitingTileSupply(scene.slides, progress), .notes = notes});
                paintSceneLegend(painter, legend, scene, {});
            }};
}

} // namespace stainscope
