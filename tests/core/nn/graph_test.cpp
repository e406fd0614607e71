#include "core/nn/explanation.h"
#include "core/nn/graph/case_graph.h"
#include "core/nn/graph/nearest_neighbours.h"
#include "core/nn/graph/neighbour_sum.h"
#include "core/nn/graph/region_edges.h"
#include "core/nn/graph/walk_encoding.h"
#include "core/nn/layers/attention_frugal.h"
#include "core/nn/layers/pooling.h"
#include "core/nn/layers/products.h"
#include "core/nn/tensors.h"
#include "tests/core/nn/toy_cohort.h"
#include "tests/support/checks.h"

#include <torch/torch.h>

namespace stainscope::nn {

using Nodes = std::vector<std::int32_t>;

class GraphTest : public QObject {
    Q_OBJECT

    static Nodes sourcesInto(const Graph& graph, int node) {
        return toVector<std::int32_t>(graph.sources.index({graph.targets() == node}));
    }

    /// Sources × targets.
    static at::Tensor dense(const Graph& graph) {
        return at::zeros({graph.nodeCount(), graph.nodeCount()})
            .index_put_({graph.sources, graph.targets()}, 1);
    }

    static Graph randomGraph(int nodes) { return nearestNeighbours(torch::randn({nodes, 3}), 9); }

    /// One patch of the first slide lies on the glass where the second slide's first does, but
    /// after alignment where its second does.
    static CaseFeatures shiftedSections() {
        return {1,
                100,
                {{"H&E", {0}, {{50, 50}}, {{-950, 50}}, {}},
                 {"CD3", {1, 2}, {{50, 50}, {1050, 50}}, {{-1950, 50}, {-900, 80}}, {}}}};
    }

private Q_SLOTS:
    void init() { torch::manual_seed(1); }

    void nearestNeighboursAreExactAcrossBlocks() {
        const at::Tensor features = torch::randn({4300, 4}) + 100;
        const at::Tensor found =
            reversed(nearestNeighbours(features, 7)).graph.sources.view({-1, 7});
        for (const int row : {0, 511, 512, 4095, 4096, 4299}) {
            const at::Tensor distances = (features - features[row]).square().sum(1);
            QVERIFY(found[row].to(at::kLong).equal(distances.argsort().narrow(0, 0, 7).msort()));
        }
    }

    void equalPatchesLinkToThemselvesAndTheLowestNodes() {
        const Graph outgoing = reversed(nearestNeighbours(at::ones({20, 5}), 3)).graph;
        QCOMPARE(sourcesInto(outgoing, 1), (Nodes{0, 1, 2}));
        QCOMPARE(sourcesInto(outgoing, 17), (Nodes{0, 1, 17}));
        QCOMPARE(nearestNeighbours(at::ones({2, 5}), 7).edgeCount(), 4);
    }

    void approximateNeighboursAreMostlyTheExactOnes() {
        const at::Tensor features = torch::randn({9000, 8}).mm(torch::randn({8, 16}));
        const auto nearestBy = [&](Effort effort) {
            return reversed(nearestNeighbours(features, 7, {}, effort)).graph.sources.view({-1, 7});
        };
        const at::Tensor found = nearestBy(Effort::Approximate);
        const at::Tensor hits = nearestBy(Effort::Exact).unsqueeze(2) == found.unsqueeze(1);
        QCOMPARE_GT(hits.any(2).mean(at::kDouble).item<double>(), 0.99);
        QVERIFY(found.equal(nearestBy(Effort::Approximate)));
    }

    void approximateNeighboursCopeWithFewOrEqualRows() {
        for (const int rows : {1, 3, 600}) {
            const Graph graph = nearestNeighbours(at::ones({rows, 2}), 3, {}, Effort::Approximate);
            QCOMPARE(graph.edgeCount(), rows * std::min(rows, 3));
            QCOMPARE(dense(graph).trace().item<int>(), rows);
        }
    }

    void regionEdgesBetweenSlidesFollowTheAlignment() {
        CaseFeatures features = shiftedSections();
        QCOMPARE(sourcesInto(regionEdges(features, true), 0), (Nodes{0, 2}));
        QCOMPARE(sourcesInto(regionEdges(features, false), 0), (Nodes{0, 1}));
        features.slides[1].inCase.clear();
        QCOMPARE(regionEdges(features, true).edgeCount(), 3);
    }

    void regionEdgesIncludeCornersAndNothingFarther() {
        std::mt19937 random(1);
        const Graph graph = regionEdges({1, 100, {randomSlide("H&E", 4, 1, random)}}, true);
        QCOMPARE(sourcesInto(graph, 5), (Nodes{0, 1, 2, 4, 5, 6, 8, 9, 10}));
    }

    void refusesPositionsThatCannotBeRight() {
        CaseFeatures features{1, 100, {{.stain = "CD3", .onGlass = {3000, {0, 0}}}}};
        VERIFY_ERROR(regionEdges(features, true), "CD3 slide overlaps more than");
        features.slides[0].onGlass[0].x = std::nan("");
        VERIFY_ERROR(regionEdges(features, true), "no usable position");
    }

    void edgesCanBeOfOneKind() {
        const CaseFeatures features = toyCase(1, 0);
        const auto link = [&](EdgeChoice choice) {
            return linkNodes(features, gatherNodes(features, toyWidth),
                             {.neighbours = 3, .edges = choice}, at::kCPU);
        };
        const CaseEdges alike = link(EdgeChoice::Feature);
        const CaseEdges near = link(EdgeChoice::Region);
        QCOMPARE(toVector<std::uint8_t>(alike.types),
                 std::vector(3 * 32, std::to_underlying(EdgeType::Feature)));
        QCOMPARE(toVector<std::uint8_t>(near.types),
                 std::vector(4 * 100, std::to_underlying(EdgeType::Region)));
        QVERIFY(dense(link(EdgeChoice::Both).graph)
                    .equal(dense(alike.graph).maximum(dense(near.graph))));
        QVERIFY(dense(link(EdgeChoice::None).graph).equal(at::eye(32)));
    }

    void walkEncodingIsTheDiagonalOfThePowers() {
        const Graph graph = randomGraph(150);
        const at::Tensor step = dense(graph) / dense(graph).sum(1, true);
        const at::Tensor encoding = walkEncoding(graph, 5, at::kCPU);
        for (int power = 1; power <= 5; ++power)
            QVERIFY(encoding.select(1, power - 1).allclose(step.matrix_power(power).diagonal()));
    }

    void approximateWalkEncodingIsClose() {
        const Graph graph = randomGraph(4000);
        const at::Tensor exact = walkEncoding(graph, 8, at::kCPU);
        const at::Tensor error = walkEncoding(graph, 8, at::kCPU, {}, Effort::Approximate) - exact;
        QCOMPARE_LT(error.norm().item<double>(), 0.05 * exact.norm().item<double>());
        QCOMPARE_LT(error.select(1, 0).abs().max().item<double>(), 1e-6);
    }

    void largeProductsAndTheirGradientsAreTorchs() {
        const std::vector inputs{torch::randn({300, 280}).requires_grad_(),
                                 torch::randn({270, 260}).requires_grad_(),
                                 torch::randn({270}).requires_grad_()};
        const at::Tensor x = inputs[0].slice(1, 20);
        const at::Tensor ours = affine(x, inputs[1], inputs[2]);
        const at::Tensor torchs = at::linear(x, inputs[1], inputs[2]);
        QVERIFY(ours.allclose(torchs, 1e-4, 1e-3));
        // The gradient of a sum comes with strides of 0.
        for (const at::Tensor& upstream : {at::randn_like(ours), at::ones({1}).expand_as(ours)}) {
            const auto found = torch::autograd::grad({ours}, inputs, {upstream}, true);
            const auto expected = torch::autograd::grad({torchs}, inputs, {upstream}, true);
            for (std::size_t input = 0; input < inputs.size(); ++input)
                QVERIFY(found[input].allclose(expected[input], 1e-4, 1e-3));
        }
    }

    void frugalAttentionIsThePlainOne() {
        const Graph graph = randomGraph(60);
        const at::Tensor x = torch::randn({60, 5}).requires_grad_();
        const at::Tensor extra = torch::randn({60, 2});
        const ConvolutionWeights weights{torch::randn({24, 7}), torch::randn({24}),
                                         torch::randn({3, 4})};
        const auto sides =
            at::linear(at::cat({x, extra}, 1), weights.sides, weights.sideBiases).chunk(2, 1);
        const Attended plain = attend(sides[0], sides[1], weights.direction, graph);
        const Attended frugal = attendFrugally(x, extra, weights, graph);
        QVERIFY(frugal.nodes.allclose(plain.nodes, 1e-4, 1e-4));
        QVERIFY(frugal.weights.allclose(plain.weights, 1e-4, 1e-5));
        const auto gradientOf = [&, upstream = torch::randn({60, 4})](const Attended& attended) {
            return torch::autograd::grad({attended.nodes}, {x}, {upstream}).front();
        };
        QVERIFY(gradientOf(frugal).allclose(gradientOf(plain), 1e-3, 1e-3));
    }

    void neighbourSumIsAProductWithTheAdjacency() {
        const Graph graph = randomGraph(40);
        for (const int width : {1, 5}) {
            const at::Tensor values = torch::randn({40, width}).requires_grad_();
            const at::Tensor upstream = torch::randn({40, width});
            const at::Tensor sums = sumOverNeighbours(values, graph);
            sums.backward(upstream);
            QVERIFY(sums.allclose(dense(graph).t().mm(values), 1e-4, 1e-5));
            QVERIFY(values.grad().allclose(dense(graph).mm(upstream), 1e-4, 1e-5));
        }
    }

    void chunkedAttentionEqualsTheFusedKernel_data() {
        QTest::addColumn<int>("heads");
        QTest::addColumn<int>("width");
        QTest::newRow("padded") << 3 << 5;
        QTest::newRow("whole vectors") << 2 << 48;
    }

    void chunkedAttentionEqualsTheFusedKernel() {
        QFETCH(int, heads);
        QFETCH(int, width);
        const Graph graph = randomGraph(600);
        const at::Tensor both = torch::randn({600, 2 * heads * width}).requires_grad_();
        const at::Tensor direction = torch::randn({heads, width}).requires_grad_();
        const at::Tensor upstream = torch::randn({600, width});
        const auto sides = both.chunk(2, 1);
        const auto withGradients = [&](const Attended& result) {
            auto all = torch::autograd::grad({result.nodes}, {both, direction}, {upstream}, true);
            all.insert(all.end(), {result.nodes, result.weights});
            return all;
        };
        const auto fused = withGradients(attendFused(sides[0], sides[1], direction, graph));
        const auto chunked =
            withGradients(attendInChunks(sides[0], sides[1], direction, graph, 20'000));
        for (const auto& [a, b] : std::views::zip(fused, chunked))
            QCOMPARE_LE((a - b).abs().max().item<float>(), 1e-4F * b.abs().max().item<float>());
    }

    void poolingKeepsAShareOfEachCaseAndBreaksTiesByNode() {
        const at::Tensor scores = at::tensor({1.F, 5.F, 1.F, 1.F, -3.F, 0.F, 2.F, 9.F});
        QCOMPARE(highestScoring(scores, Nodes{0, 0, 0, 0, 1, 2, 2, 2}, 0.5),
                 (Nodes{0, 1, 4, 6, 7}));
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::GraphTest)
#include "graph_test.moc"
