#include "tests/support/checks.h"
#include "tests/viz/graph/lattice_case.h"
#include "viz/figures/save_figure.h"
#include "viz/graph/edge_strokes.h"
#include "viz/graph/graph_figure.h"
#include "viz/stack/stack_view.h"
#include "viz/view/scene.h"

#include <QLabel>
#include <QSignalSpy>

namespace stainscope {

class GraphViewsTest : public QObject {
    Q_OBJECT

    const test::LatticeCase case_{3, 8};
    const Explanation& explanation_ = case_.analysis.explanation;

    static std::vector<WeightedEdge> listOf(const ShownGraph& graph,
                                            const ShownGraph::Edges& edges) {
        const auto nodes = graph.entering | std::views::join | std::ranges::to<std::vector>();
        std::vector<WeightedEdge> list;
        for (const EdgeIndex* index : {&edges.withinSlides, &edges.betweenSlides})
            index->offer(nodes, [&](const WeightedEdge& edge) {
                list.push_back(edge);
                return true;
            });
        return list;
    }

    std::size_t countEdges(std::size_t layer, const auto& isCounted) const {
        return std::ranges::count_if(explanation_.folds[0].layers[layer].edges, [&](int index) {
            const Edge& edge = explanation_.edges[index];
            return edge.source != edge.target && isCounted(edge);
        });
    }

    [[nodiscard]] std::vector<PaneGeometry> panes() const {
        return wholeCaseScene(case_.slides).geometries();
    }

private Q_SLOTS:
    void aLayerShowsTheEdgesThatEnterIt() {
        for (const std::size_t layer : {0, 1}) {
            const ShownGraph graph = showGraph(case_.analysis, {.layer = layer});
            QCOMPARE(listOf(graph, graph.others).size(),
                     countEdges(layer, [](const Edge&) { return true; }));
            QCOMPARE(graph.keptCount, explanation_.folds[0].layers[layer].keptNodes.size());
        }
        QCOMPARE(graphLayerCount(explanation_), 2);
        QCOMPARE(graphLayerCount({}), 0);
    }

    void filtersByTypeThenByAttention() {
        const ShownGraph graph =
            showGraph(case_.analysis, {.types = {false, true, false}, .strongestShare = 0.25});
        const auto features =
            countEdges(0, [](Edge edge) { return edge.type == EdgeType::Feature; });
        VERIFY_NEAR(graph.others.size(), features / 4.0, 2);
        for (const WeightedEdge& edge : listOf(graph, graph.others)) {
            QCOMPARE(edge.type, EdgeType::Feature);
            QCOMPARE_GE(edge.attention, graph.leastAttention);
        }
    }

    void picksOutTheEdgesOfAMatrixCell() {
        const ShownGraph graph = showGraph(case_.analysis, {.stains = std::pair(2, 0)});
        QCOMPARE(graph.picked.size(), countEdges(0, [&](const Edge& edge) {
                     return graph.nodes[edge.source].isKept && graph.nodes[edge.target].isKept &&
                            std::abs(edge.source / 64 - edge.target / 64) == 2;
                 }));
        QCOMPARE_GT(graph.picked.size(), 0);
    }

    void picksOutAllTheEdgesOfAPatch() {
        const ShownGraph graph = showGraph(case_.analysis, {.strongestShare = 0.01, .node = 70});
        QCOMPARE(graph.picked.size(),
                 countEdges(0, [](Edge edge) { return edge.source == 70 || edge.target == 70; }));
    }

    void scarceInkGoesToTheStrongestEdges() {
        const ShownGraph graph = showGraph(case_.analysis, {});
        const PaneGeometry pane = panes()[1];
        const std::vector<std::int32_t> nodes = nodesInView(graph, pane);
        const EdgeIndex& edges = graph.others.withinSlides;
        const EdgeStrokes all = strokesWithin(graph, edges, pane, nodes, 1e9);
        QVERIFY(all.isComplete);
        QCOMPARE(all.size(), edges.countInto(nodes));
        const EdgeStrokes few = strokesWithin(graph, edges, pane, nodes, 2000);
        QVERIFY(!few.isComplete);
        QCOMPARE_LT(few.size(), 2000 / 24);

        float last = std::numeric_limits<float>::max();
        QVERIFY(edges.offer(nodes, [&](const WeightedEdge& edge) {
            return std::exchange(last, edge.attention) >= edge.attention;
        }));
    }

    void regionEdgesJoinTheSamePlaceInTwoPanes() {
        const ShownGraph graph = showGraph(case_.analysis, {.types = {true, false, false}});
        const std::vector<PaneGeometry> all = panes();
        const EdgeStrokes strokes =
            strokesBetween(graph, graph.others.betweenSlides, std::span(all).first(2), 1e9);
        const double patch = test::LatticeCase::patch * all[0].toScreen.scale();
        QCOMPARE_GT(strokes.size(), 500);
        for (const QLineF& line : strokes.lines[0]) {
            VERIFY_NEAR(std::abs(line.dx()), all[1].frame.x() - all[0].frame.x(), patch + 0.01);
            VERIFY_NEAR(line.dy(), 0, patch + 0.01);
        }
    }

    void theFigureHasARowALayerInTheEdgesColours() {
        const auto blueShare = [&](const GraphChoice& choice) {
            const QImage image =
                renderFigure(graphFigure(case_.slides, case_.analysis, choice), 96);
            int blue = 0;
            for (int y = 0; y < image.height(); ++y)
                for (int x = 0; x < image.width(); ++x)
                    blue += qBlue(image.pixel(x, y)) > qRed(image.pixel(x, y)) + 60;
            return 1.0 * blue / image.width() / image.height();
        };
        QCOMPARE_GT(blueShare({.types = {false, true, false}}), 0.01);
        QCOMPARE_LT(blueShare({.types = {true, false, false}}), 0.002);
        QCOMPARE_GT(graphFigure(case_.slides, case_.analysis).size.height(),
                    2 * wholeCaseScene(case_.slides).gridSize().height());
    }

    void theStackIsAlignedAndPicksTheNearestPatch() {
        const SectionStack stack = stackSections(case_.slides, case_.analysis.patches);
        for (const QImage& picture : stack.pictures) {
            const double scale = picture.width() / stack.area.width;
            QCOMPARE(picture.pixelColor(qRound((50 - stack.area.x) * scale),
                                        qRound((150 - stack.area.y) * scale)),
                     QColor(Qt::green));
        }
        const auto [x, y, z] = stack.nodes[64 + 10];
        QCOMPARE(stack.pick({x, y, 1e4}, {x, y, -1e4}), 10);
        QCOMPARE(stack.pick({x, y, -1e4}, {x, y, 1e4}), 128 + 10);
        QCOMPARE(stack.pick({x + 4000, y, z + 400}, {x - 4000, y, z - 400}), 64 + 10);
        QVERIFY(!stack.pick({-500, 0, 1e4}, {-500, 0, -1e4}));
    }

    /// Offscreen there is no OpenGL. Run it under a display to test the other branch.
    void theStackViewPicksOrSaysWhyNot() {
        StackView view;
        const auto stack =
            std::make_shared<SectionStack>(stackSections(case_.slides, case_.analysis.patches));
        view.setContent(stack,
                        std::make_shared<ShownGraph>(showGraph(case_.analysis, {.node = 3})));
        view.resize(800, 600);
        view.show();
        QVERIFY(QTest::qWaitForWindowExposed(&view));
        if (!view.isAvailable()) {
            QVERIFY(view.findChild<QLabel*>()->text().contains("needs OpenGL"));
            return;
        }
        const QSignalSpy picked(&view, &StackView::nodePicked);
        QTest::mouseClick(view.focusProxy(), Qt::LeftButton);
        QCOMPARE(picked.size(), 1);
        // The camera looks at the middle of the middle section.
        const StackPoint place = stack->nodes[picked[0][0].toULongLong()];
        QCOMPARE(place[2], stack->place({}, 1)[2]);
        VERIFY_NEAR(place[0], 400, 60);
        VERIFY_NEAR(place[1], -400, 60);
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::GraphViewsTest)
#include "graph_views_test.moc"
