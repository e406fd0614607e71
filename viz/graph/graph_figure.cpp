#include "viz/graph/graph_figure.h"

#include "viz/graph/graph_overlay.h"
#include "viz/view/scene_figure.h"
#include "viz/view/text_line.h"

#include <QObject>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

Figure keyAtWidth(double width) {
    const QRectF area(10, 0, width - 10,
                      TextLine::rowHeight * (width < 600 ? std::ceil(800 / width) : 1));
    return {.size = {width, area.height()},
            .paint = [area](QPainter& painter) { paintGraphKey(painter, area); },
            .atWidth = keyAtWidth,
            .paintsOnAnyThread = true};
}

} // namespace

QString graphSummary(const ShownGraph& graph) {
    return QObject::tr("Layer %1: %L2 patches enter and %L3 are kept; %L4 edges")
        .arg(graph.choice.layer + 1)
        .arg(graph.enteringCount)
        .arg(graph.keptCount)
        .arg(graph.edgeCount);
}

GraphParts graphParts(Scene scene, const Analysis& analysis, GraphChoice choice,
                      const Progress& progress) {
    // Every layer shows the same share of its edges, so that the rows thin out as the graph does.
    constexpr double edgesAPane = 700;
    choice.layer = 0;
    choice.strongestShare =
        std::min(choice.strongestShare,
                 edgesAPane * static_cast<double>(scene.panes.size()) /
                     std::max(1.0, static_cast<double>(showGraph(analysis, choice).edgeCount)));

    const std::size_t layers = graphLayerCount(analysis.explanation, choice.fold);
    std::vector<Figure> rows;
    for (; choice.layer < layers; ++choice.layer) {
        const auto graph = std::make_shared<ShownGraph>(showGraph(analysis, choice));
        scene.overlays = {std::make_shared<GraphOverlay>(graph, GraphOverlay::Extent::Whole)};
        rows.push_back(captioned(sceneFigure(scene, progress.step(choice.layer, layers)),
                                 graphSummary(*graph), {}));
    }

    QString note =
        QObject::tr("Fold %1 of %2. Region edges join patches that touch, on one slide or "
                    "on two aligned ones; feature edges join patches that look alike.")
            .arg(choice.fold + 1)
            .arg(analysis.explanation.folds.size());
    if (choice.strongestShare < 1)
        note += QObject::tr(" The strongest %1% of each layer's edges are drawn.")
                    .arg(choice.strongestShare * 100, 0, 'g', 2);
    return {std::move(rows), keyAtWidth(620), note};
}

Figure graphFigure(const CaseSlides& slides, const Analysis& analysis, GraphChoice choice,
                   const Progress& progress) {
    auto [rows, key, note] =
        graphParts(wholeCaseScene(slides, std::make_shared<CasePatches>(analysis.patches)),
                   analysis, choice, progress);
    rows.push_back(std::move(key));
    return captioned(figureGrid(std::move(rows), 1), {}, note);
}

} // namespace stainscope
