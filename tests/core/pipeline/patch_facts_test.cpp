#include "core/pipeline/patch_facts.h"
#include "tests/support/checks.h"

#include <limits>

namespace stainscope {

class PatchFactsTest : public QObject {
    Q_OBJECT

    using Nodes = std::vector<std::size_t>;
    const std::vector<float> scores_{0.2F, std::numeric_limits<float>::quiet_NaN(), 0.9F, 0.2F, -1};

private Q_SLOTS:
    void ranksAmongThePatchesThatWereKept() {
        QCOMPARE(rankOf(scores_, 2), (Rank{1, 4}));
        QCOMPARE(rankOf(scores_, 0), (Rank{2, 4}));
        QCOMPARE(rankOf(scores_, 3), (Rank{3, 4}));
        QVERIFY(!rankOf(scores_, 1));
    }

    void galleriesPassOverDroppedPatches() {
        QCOMPARE(extremeNodes(scores_, End::Highest, 2), (Nodes{2, 0}));
        QCOMPARE(extremeNodes(scores_, End::Lowest, 9), (Nodes{4, 3, 0, 2}));
    }

    void findsWhereAPatchWasDropped() {
        const FoldExplanation fold{.layers = {{.keptNodes = {2, 0}}, {.keptNodes = {2}}}};
        QCOMPARE(droppingLayer(fold, 1), 0U);
        QCOMPARE(droppingLayer(fold, 0), 1U);
        QVERIFY(!droppingLayer(fold, 2));
    }

    void neighboursAreTheSourcesOfTheLayersEdgesWithTheirOwnWeights() {
        const std::vector<Edge> edges{{0, 0, EdgeType::Both},    {0, 1, EdgeType::Region},
                                      {1, 1, EdgeType::Both},    {2, 1, EdgeType::Feature},
                                      {3, 1, EdgeType::Feature}, {1, 3, EdgeType::Region}};
        const LayerGraph layer{.edges = {0, 1, 2, 4, 5}, .attention = {1, 0.1F, 0.3F, 0.6F, 1}};
        const auto neighbours = neighboursOf(edges, layer, 1);
        QCOMPARE(neighbours.size(), 3U);
        QCOMPARE(neighbours[0].node, 3U);
        QCOMPARE(neighbours[0].type, EdgeType::Feature);
        QCOMPARE(neighbours[0].attention, 0.6F);
        QCOMPARE(neighbours[2].node, 0U);
        QVERIFY(neighboursOf(edges, layer, 2).empty());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::PatchFactsTest)
#include "patch_facts_test.moc"
