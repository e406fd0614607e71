#include "core/nn/ensemble.h"
#include "core/nn/models/fold_model.h"
#include "core/nn/nuclei/convolution_kernels.h"
#include "core/nn/nuclei/nucleus_graph.h"
#include "core/nn/nuclei/siamese.h"
#include "core/nn/tensors.h"
#include "tests/core/nn/toy_nuclei.h"
#include "tests/support/checks.h"

#include <torch/autograd.h>
#include <torch/types.h>

#include <numeric>
#include <ranges>
#include <set>

namespace stainscope::nn {

class NucleiTest : public QObject {
    Q_OBJECT

    static constexpr int side = 15;

    static double relativeError(const at::Tensor& actual, const at::Tensor& expected) {
        return ((actual - expected).norm() / expected.norm()).item<double>();
    }

    static Settings small(const std::string& architecture, const std::string& preset = "default") {
        Settings settings = presetSettings(architecture, preset);
        settings.nuclei.side = side;
        settings.nuclei.perStep = 10;
        settings.nuclei.siameseEpochs = 2;
        settings.width = 32;
        settings.dropout = 0.1;
        settings.learningRate = 2e-3;
        settings.casesPerStep = 1;
        settings.maxEpochs = 8;
        return settings;
    }

    static Dataset toyBags(int classes = 2) {
        Dataset dataset{.task = {1, std::vector<std::string>(classes), {"H&E"}},
                        .load = [=](std::size_t index) {
                            return toyNuclei(12, static_cast<int>(index) % classes, index, side);
                        }};
        for (int index = 0; index < 18; ++index)
            dataset.labels.push_back(index % classes);
        return dataset;
    }

    static FoldCases toyFold() {
        return {std::views::iota(0UZ, 12UZ) | std::ranges::to<std::vector>(),
                std::views::iota(12UZ, 18UZ) | std::ranges::to<std::vector>()};
    }

    static FoldModel untrained(const Settings& settings) {
        FoldModel model(settings, toyBags().task, at::kCPU);
        Random random{1};
        model.network->initialise(random);
        if (model.siamese)
            model.siamese->initialise(random);
        return model;
    }

    static Batch batchOf(const CaseFeatures& features, const Settings& settings) {
        const CaseGraph graph = nucleusGraph(features, settings, toyBags().task);
        return makeBatch({&graph, 1}, toyBags().task, at::kCPU);
    }

private Q_SLOTS:
    void initTestCase() { setThreadCount(1); }

    void fusedConvolutionsAgreeWithTorch() {
        torch::manual_seed(0);
        const auto drawn = [](at::IntArrayRef sizes) {
            return (torch::randn(sizes) / 10).requires_grad_();
        };
        const ConvolutionWeights weights{drawn({36, 4, 4, 3}), drawn({36}), drawn({48, 3, 3, 36}),
                                         drawn({48})};
        const std::vector all{weights.first, weights.firstBias, weights.second, weights.secondBias};
        for (const int size : {11, 27, 32}) {
            const at::Tensor images = torch::randn({35, size, size, 3});
            const at::Tensor plain = convolvePlainly(images, weights);
            const at::Tensor incoming = torch::randn_like(plain);
            const auto expected = torch::autograd::grad({plain}, all, {incoming});
            for (const auto path : std::set{kernels::Path::Narrow,
                                            std::min(kernels::Path::Wide, kernels::fastestPath()),
                                            kernels::fastestPath()}) {
                const bool half = path == kernels::Path::Half;
                const at::Tensor fused = convolveFused(images, weights, path);
                QCOMPARE_LT(relativeError(fused, plain), half ? 1e-2 : 1e-5);
                // In half precision another corner wins a few close contests.
                const auto gradients = torch::autograd::grad({fused}, all, {incoming});
                for (std::size_t index = 0; index < all.size(); ++index)
                    QCOMPARE_LT(relativeError(gradients[index], expected[index]),
                                half ? 0.2 : 1e-4);
            }
        }
    }

    void kMilFollowsThePapersEquations() {
        const Settings settings = small("gated-k-mil-siamese", "published");
        const FoldModel model = untrained(settings);
        const CaseFeatures features = toyNuclei(40, 1, 0, side);
        const Batch batch = model.standardised(batchOf(features, settings));
        const Output output = model.network->forward(batch, {});

        const auto weights = model.state().tensors;
        const auto layer = [&](const std::string& name, const at::Tensor& x) {
            return at::linear(x, weights.at(name + ".weight"), weights.at(name + ".bias"));
        };
        const auto backbone = [&](const std::string& name) {
            const auto part = [&](const char* own) { return weights.at(name + own); };
            const at::Tensor pooled =
                convolvePlainly(batch.pixels.view({-1, side, side, 3}) / 255.0,
                                {part(".convolution1_weight"), part(".convolution1_bias"),
                                 part(".convolution2_weight"), part(".convolution2_bias")});
            return layer(name + ".dense2", layer(name + ".dense1", pooled).relu()).relu();
        };
        std::vector<double> places;
        for (const auto [x, y] : features.slides[0].onGlass)
            places.insert(places.end(), {x, y});
        const auto apart = [&](const at::Tensor& rows) {
            return (rows.unsqueeze(1) - rows).norm(2, {-1});
        };
        const at::Tensor nearest =
            std::get<1>(apart(toTensor(places).view({-1, 2})).topk(3, 1, false));
        const at::Tensor m =
            torch::zeros({40, 40}).scatter(1, nearest, 1) * (-apart(backbone("siamese"))).exp();
        const at::Tensor h = backbone("backbone");
        const at::Tensor g = layer("content", h).tanh() * layer("gate", h).sigmoid();
        const at::Tensor a = weights.at("directions");
        const at::Tensor alpha = (g.mv(a[0]).unsqueeze(1) + g.mv(a[1])).tanh();
        const at::Tensor w = ((m * alpha).sum(1) / 3).softmax(0);
        const at::Tensor logit = layer("classifier", w.matmul(h));

        QCOMPARE_LT(relativeError(output.attention.log() - output.attention.log().mean(),
                                  w.log() - w.log().mean()),
                    1e-2);
        QCOMPARE_LT(relativeError(output.edgeCoefficients, (m * alpha).masked_select(m > 0)), 1e-4);
        QCOMPARE_LT(relativeError(output.logits[0][1], logit), 1e-4);
        const auto parameters = model.network->parameters();
        const auto expected = torch::autograd::grad({logit.sum()}, parameters);
        output.logits[0][1].backward();
        for (std::size_t index = 0; index < parameters.size(); ++index)
            QCOMPARE_LT(relativeError(parameters[index].grad(), expected[index]), 1e-2);
    }

    void neighboursAreTheNearestOnTheSameSlide() {
        Settings settings = small("k-mil");
        settings.graph.neighbours = 6;
        CaseFeatures features = toyNuclei(300, 0, 1, side);
        features.slides.insert(features.slides.begin(), toyNuclei(2, 0, 2, side).slides[0]);
        const Graph graph = batchOf(features, settings).graph;
        const auto sources = toVector<int>(graph.sources);
        QCOMPARE(std::vector(sources.begin(), sources.begin() + 4), std::vector({0, 1, 0, 1}));
        const auto& centres = features.slides[1].onGlass;
        for (int nucleus = 0; nucleus < 300; ++nucleus) {
            auto all = std::views::iota(2, 302) | std::ranges::to<std::vector>();
            std::ranges::sort(
                all, {}, [&](int other) { return distance(centres[other - 2], centres[nucleus]); });
            QVERIFY(std::ranges::is_permutation(std::span(sources).subspan(4 + 6 * nucleus, 6),
                                                std::span(all).first(6)));
        }
        settings.architecture = "k-mil-random";
        const Graph drawn = batchOf(features, settings).graph;
        QVERIFY(drawn.firstEdge.equal(graph.firstEdge));
        QCOMPARE_LT(drawn.sources.eq(graph.sources).mean(at::kFloat).item<double>(), 0.2);
    }

    void aSampleKeepsMostNeighbours() {
        const Batch batch = batchOf(toyNuclei(1000, 0, 1, side), small("k-mil"));
        Random random{1};
        const Batch sample = subset(batch, drawClumps(batch, 100, random));
        QCOMPARE(sample.pixels.size(0), 100);
        QCOMPARE_GT(sample.graph.edgeCount(), 270);
    }

    void turnsAreAllEightAndChangeNoPixel() {
        const at::Tensor pixels =
            torch::randint(256, {1, side * side * 3}, at::kByte).repeat({99, 1});
        const NucleusSettings settings{.side = side};
        const std::vector<std::int32_t> cases(99);
        const at::Tensor upright = NucleusImages(pixels, cases, settings, nullptr).slice(0, 1)[0];
        Random random{1};
        std::set<int> seen;
        for (const at::Tensor& image :
             NucleusImages(pixels, cases, settings, &random).slice(0, 99).unbind()) {
            int turn = 0;
            while (turn < 8 && !image.equal((turn < 4 ? upright : upright.flip(0)).rot90(turn)))
                ++turn;
            seen.insert(turn);
        }
        QCOMPARE(seen, std::set({0, 1, 2, 3, 4, 5, 6, 7}));
    }

    void aLargeBagGivesTheGradientOfItsOwnOutput() {
        // Each h is the ReLU of its bias plus more, so this holds only if dropout repeats itself.
        Settings settings = small("k-mil");
        Backbone backbone(settings, 0.5);
        Random random{1};
        backbone.initialise(random);
        const Batch batch = batchOf(toyNuclei(2500, 1, 0, side), settings);
        const at::Tensor h = backbone.forward(batch.pixels, batch.caseOfNode, {.random = &random});
        h.sum().backward();
        QCOMPARE_LT(
            relativeError(backbone.named_parameters()["dense2.bias"].grad(), 2.0 * h.gt(0).sum(0)),
            5e-3);
    }

    void everyArchitectureLearnsAndExplains_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("classes");
        for (const Choice& choice : architectures())
            if (usesNuclei(choice.name))
                QTest::newRow(choice.name.c_str()) << QString::fromStdString(choice.name) << 2;
        QTest::newRow("three classes") << "k-mil" << 3;
    }

    void everyArchitectureLearnsAndExplains() {
        QFETCH(QString, name);
        QFETCH(int, classes);
        const Settings settings = small(name.toStdString());
        const test::ScratchFolder work;
        const Dataset dataset = toyBags(classes);
        Ensemble model({settings,
                        dataset.task,
                        {Trainer(dataset, settings, {}, work.path()).train(0, toyFold()).weights}},
                       {});
        for (int fresh = 0; fresh < 6; ++fresh)
            QCOMPARE(
                model.explain(toyNuclei(12, fresh % classes, 100 + fresh, side)).predictedClass,
                fresh % classes);

        for (const int count : {1, 2, 12}) {
            const Explanation whole = model.explain(toyNuclei(count, 1, 99, side));
            QVERIFY(whole.ofNuclei);
            QCOMPARE(whole.attention.size(), count);
            VERIFY_NEAR(std::reduce(whole.attention.begin(), whole.attention.end()), 1, 1e-5);
            QCOMPARE(
                (std::ranges::max_element(whole.contribution) - whole.contribution.begin()) % 4, 0);
            QCOMPARE(whole.edges.size(), name.contains("k-mil") ? count * std::min(count, 3) : 0);
            if (!whole.edges.empty())
                QCOMPARE(whole.folds[0].layers.at(0).attention.size(), whole.edges.size());
        }
        VERIFY_ERROR(model.predict(toyNuclei(3, 0, 0, side + 1)), "squares of 15 pixels");
    }

    void theSiameseNetLearnsThatNeighboursAreAlike() {
        const Settings settings = small("k-mil-siamese");
        CaseFeatures features = toyNuclei(80, 1, 0, side);
        for (int nucleus = 0; auto& centre : features.slides[0].onGlass)
            centre.x = centre.x / 4 + (nucleus++ % 4 == 0 ? 500 : 0);
        Dataset dataset = toyBags();
        dataset.load = [&](std::size_t) { return features; };
        Settings once = settings;
        once.maxEpochs = 1;
        const test::ScratchFolder work;
        FoldModel model(settings, dataset.task, at::kCPU);
        model.adopt(
            fromSafetensors(Trainer(dataset, once, {}, work.path()).train(0, toyFold()).weights));
        // Nucleus 0 from itself, from another kind, and from its own kind.
        const auto likeness = toVector<float>(
            model.siamese->likeness(batchOf(features, settings).pixels,
                                    {toTensor(std::vector{0, 3}), toTensor(std::vector{0, 1, 4})}));
        QCOMPARE(likeness[0], 1);
        QCOMPARE_LT(likeness[1], 0.6);
        QCOMPARE_GT(likeness[2], 1.5 * likeness[1]);
    }

    void resumesToTheSameModelAndSharesTheSiameseNet() {
        Settings settings = small("k-mil-siamese");
        settings.maxEpochs = 3;
        const test::ScratchFolder folder;
        const auto train = [&](const char* work, const char* shared, auto onEpoch) {
            return Trainer(toyBags(), settings, {}, folder / work, folder / shared)
                .train(0, toyFold(), {}, onEpoch)
                .weights;
        };
        const std::string unbroken = train("a", "first", nullptr);
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, train("b", "second", [](const EpochReport&) { throw Cancelled(); }));
        QVERIFY(train("b", "second", nullptr) == unbroken);

        const auto saved = std::filesystem::directory_iterator(folder / "first")->path();
        const auto written = std::filesystem::last_write_time(saved);
        settings.graph.neighbours = 6;
        QVERIFY(train("c", "first", nullptr) != unbroken);
        QVERIFY(std::filesystem::last_write_time(saved) == written);
        QCOMPARE(std::ranges::distance(std::filesystem::directory_iterator(folder / "first")), 1);
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::NucleiTest)
#include "nuclei_test.moc"
