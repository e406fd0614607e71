#include "viz/graph/graph_figure.h"

#include "viz/graph/graph_overlay.h"
#include "viz/view/scene_figure.h"

#include <QObject>

namespace stainscope {

QString graphSummary(const ShownGraph& graph) {
    return QObject::tr("Layer %1: %L2 patches enter and %L3 are kept; %L4 edges")
        .arg(graph.choice.layer + 1)
        .arg(graph.enteringCount)
        .arg(graph.keptCount)
        .arg(graph.picked.size() + graph.others.size());
}

Figure graphFigure(const CaseSlides& slides, const Analysis& analysis, GraphChoice choice,
                   const Progress& progress) {
    Scene scene = wholeCaseScene(slides, std::make_shared<CasePatches>(analysis.patches));
    const std::size_t layers = graphLayerCount(analysis.explanation, choice.fold);
    std::vector<Figure> rows;
    for (choice.layer = 0; choice.layer < layers; ++choice.layer) {
        const auto graph = std::make_shared<ShownGraph>(showGraph(analysis, choice));
        scene.overlays = {std::make_shared<GraphOverlay>(graph)};
        rows.push_back(captioned(sceneFigure(scene, progress.step(choice.layer, layers)),
                                 graphSummary(*graph), {}));
    }
    QString note =
        QObject::tr("Fold %1 of %2. Region edges join patches that touch, on one slide or "
                    "on two aligned ones; feature edges join patches that look alike.")
            .arg(choice.fold + 1)
            .arg(analysis.explanation.folds.size());
    if (choice.strongestShare < 1)
        note += QObject::tr(" Only the strongest %1% of each layer's edges are counted.")
                    .arg(choice.strongestShare * 100);
    return captioned(figureGrid(std::move(rows), 1), {}, note);
}

} // namespace stainscope
