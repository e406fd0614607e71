#include "viz/view/scene_figure.h"

#include "viz/figures/plain_text.h"
#include "viz/view/legend.h"
#include "viz/view/scene_painter.h"
#include "viz/view/text_line.h"

#include <QObject>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <functional>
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

/// In points, with room for the ends of rows.
double legendLength(const Scene& scene) {
    const bool isLong = scene.showsTissueMask ||
                        (scene.heatmap && (scene.heatmap->isFlat || scene.heatmap->isSigned));
    return isLong ? 1100 : 700;
}

Figure drawn(Scene scene, Progress progress, QSizeF legendSize) {
    const QRectF legend({0, scene.gridSize().height()}, legendSize);
    return {
        .size = {legend.width(), legend.bottom()},
        .paint =
            [scene = std::move(scene), progress = std::move(progress), legend](QPainter& painter) {
                const auto notes = [&](const Pane& pane) {
                    progress.report(static_cast<double>(&pane - scene.panes.data() + 1) /
                                    static_cast<double>(scene.panes.size()));
                    return notesForFigure(scene, pane);
                };
                paintPanes(
                    painter, scene,
                    {.tiles = waitingTileSupply(scene.slides, progress, tileColoursOf(scene)),
                     .notes = notes});
                paintSceneLegend(painter, legend, scene, {});
            },
        .paintsOnAnyThread = true};
}

/// The panes show the same tissue, in more rows if they would be too narrow for their captions.
Figure drawnAtWidth(Scene scene, const Progress& progress, double width) {
    const double narrowest = narrowestPane(scene);
    width = std::max(width, narrowest);
    const int count = std::max(1, static_cast<int>(scene.panes.size()));
    const int most =
        std::min(scene.columns, static_cast<int>((width + paneGap) / (narrowest + paneGap)));
    const int rows = (count + most - 1) / most;
    scene.columns = (count + rows - 1) / rows;
    const double factor = ((width + paneGap) / scene.columns - paneGap) / scene.paneSize.width();
    scene.paneSize *= factor;
    for (Pane& pane : scene.panes)
        pane.camera.micronsPerPoint /= factor;

    const double legendRows = std::ceil(legendLength(scene) / width);
    const double height = scene.hasLegend() ? legendRows * TextLine::rowHeight + 4 : 1;
    return drawn(std::move(scene), progress, {width, height});
}

} // namespace

double narrowestPane(const Scene& scene) {
    double width = 130;
    for (const Pane& pane : scene.panes) {
        const PaneNotes notes = notesForFigure(scene, pane);
        QString bold =
            QString::fromStdString(scene.slides.slides[pane.slide].entry.stain) + notes.warning;
        if (pane.second)
            bold += QString::fromStdString(scene.slides.slides[pane.second->slide].entry.stain);
        const double spacesAndSwatches = pane.second ? 140 : 50;
        width = std::max(width, spacesAndSwatches + PlainText{bold, 12, true}.size().width() +
                                    PlainText{notes.details}.size().width());
    }
    return std::min(width, 300.0);
}

Figure sceneFigure(Scene scene, Progress progress) {
    constexpr double narrowestLegend = 660;
    const double width = scene.gridSize().width();
    Figure figure = drawn(scene, progress,
                          scene.hasLegend() ? QSizeF(std::max(width, narrowestLegend), legendHeight)
                                            : QSizeF(std::max(width, 1.0), 1));
    if (width > 0)
        figure.atWidth = std::bind_front(drawnAtWidth, std::move(scene), std::move(progress));
    return figure;
}

} // namespace stainscope
