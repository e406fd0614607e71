#include "core/nn/ensemble.h"
#include "core/nn/models/fold_model.h"
#include "core/nn/tensors.h"
#include "tests/core/nn/toy_cohort.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>
#include <torch/torch.h>

#include <numeric>

namespace stainscope::nn {

class EnsembleTest : public QObject {
    Q_OBJECT

    EnsembleWeights weights_;

    static double sum(const auto& values) { return std::reduce(values.begin(), values.end(), 0.0); }

private Q_SLOTS:
    void initTestCase() {
        setThreadCount(1);
        const test::ScratchFolder work;
        Trainer trainer(toyDataset(40), {.maxEpochs = 25}, {}, work.path());
        weights_ = {trainer.settings(), toyDataset(0).task, {}};
        for (int fold = 0; fold < 2; ++fold)
            weights_.folds.push_back(trainer.train(fold, toyFold(40, 10)).weights);
    }

    void theVerdictIsTheMeanOfTheChosenFolds() {
        Ensemble model(weights_, {});
        const CaseFeatures features = toyCase(100, 1);
        const Prediction all = model.predict(features);
        QCOMPARE_GT(all.probabilities[1], 0.7);
        VERIFY_NEAR(all.probabilities[1], (all.byFold[0][1] + all.byFold[1][1]) / 2, 1e-6);
        QCOMPARE(model.predict(features, std::array{1}).probabilities, all.byFold[1]);
        QCOMPARE(model.explain(features).probabilities, all.probabilities);
        VERIFY_ERROR(model.predict(features, std::array{2}), "no fold 3");
    }

    void theExplanationIsWhole() {
        const Explanation explanation = Ensemble(weights_, {}).explain(toyCase(101, 1));
        QCOMPARE(explanation.stains, (std::vector<std::string>{"H&E", "CD20"}));
        QVERIFY(std::ranges::is_sorted(explanation.edges, {}, [](const Edge& edge) {
            return std::pair(edge.target, edge.source);
        }));
        double importance = 0;
        std::vector<float> cumulative(2 * toyPatches);
        for (const LayerExplanation& layer : explanation.layers) {
            VERIFY_NEAR(toTensor(layer.stainAttention).nansum().item<double>(), 1, 1e-5);
            VERIFY_NEAR(sum(layer.edgeTypeImportance), 1, 1e-5);
            VERIFY_NEAR(layer.stainAttentionPerShare[1], 2 * layer.stainAttention[1], 1e-5);
            QVERIFY(layer.stainEvenness[1] > 0 && layer.stainEvenness[1] <= 1);
            QCOMPARE_GT(layer.importance, 0);
            importance += layer.importance;
            cumulative = toVector<float>(toTensor(cumulative) + toTensor(layer.score).nan_to_num());
        }
        VERIFY_NEAR(importance, 1, 1e-5);
        QVERIFY(toTensor(explanation.attention).nan_to_num().allclose(toTensor(cumulative)));

        for (const FoldExplanation& fold : explanation.folds) {
            std::size_t entering = 2 * toyPatches;
            for (const LayerGraph& layer : fold.layers) {
                VERIFY_NEAR(sum(layer.attention), entering, 1e-3);
                QVERIFY(std::ranges::is_sorted(layer.keptScores, std::greater()));
                QCOMPARE_LT(layer.keptNodes.size(), entering);
                entering = layer.keptNodes.size();
            }
        }
    }

    void contributionPointsAtTheEvidence() {
        Ensemble model(weights_, {});
        for (int seed = 110; seed < 115; ++seed) {
            const auto contribution = model.explain(toyCase(seed, 1)).contribution;
            const auto strongest = std::ranges::max_element(contribution) - contribution.begin();
            QVERIFY(strongest >= toyPatches && strongest < toyPatches + toyMarkedPatches);
        }
    }

    void copesWithMissingUnseenAndEmptySlides() {
        Ensemble model(weights_, {});
        CaseFeatures features = toyCase(102, 1);
        features.slides[0].stain = "Ki-67";
        features.slides.insert(features.slides.begin(), {.stain = "CD3"});
        QCOMPARE(model.explain(features).stains, (std::vector<std::string>{"Ki-67", "CD20"}));
        QCOMPARE(model.explain(features).predictedClass, 1);
        features.slides.erase(features.slides.begin() + 1);
        QCOMPARE(model.explain(features).predictedClass, 1);
    }

    void slidesOfOneStainAreReadOutTogether() {
        CaseFeatures features = toyCase(103, 1);
        features.slides.push_back(toyCase(104, 0).slides[0]);
        const Explanation explanation = Ensemble(weights_, {}).explain(features);
        QCOMPARE(explanation.stains.size(), 2);
        QCOMPARE(explanation.nodeStain.back(), 0);
    }

    void explainsASinglePatch() {
        std::mt19937 random(1);
        const Explanation explanation =
            Ensemble(weights_, {})
                .explain({toyWidth, 100, {randomSlide("H&E", 1, toyWidth, random)}});
        VERIFY_NEAR(sum(explanation.probabilities), 1, 1e-6);
        QCOMPARE(explanation.layers.back().stainAttention, std::vector{1.F});
        QVERIFY(std::isfinite(explanation.contribution.at(0)));
    }

    void refusesUnusableCases() {
        Ensemble model(weights_, {});
        VERIFY_ERROR(model.predict({toyWidth, 100, {{.stain = "H&E"}}}), "no patch");
        VERIFY_ERROR(model.predict({384, 100, {}}),
                     "takes 6 features a patch, but this case has 384");
        CaseFeatures features = toyCase(105, 0);
        features.slides[1].values[7] = std::nanf("");
        VERIFY_ERROR(model.predict(features), "CD20 slide hold NaN");
    }

    void refusesWeightsThatDoNotFit() {
        EnsembleWeights changed = weights_;
        changed.settings.heads = 3;
        VERIFY_ERROR(Ensemble(changed, {}), "do not fit its settings");
        changed = weights_;
        changed.folds[1].resize(5000);
        VERIFY_ERROR(Ensemble(changed, {}), "damaged");
    }

    void aCaseGetsTheSameLogitsInAnyBatch() {
        FoldModel model(weights_.settings, weights_.task, at::kCPU);
        model.adopt(fromSafetensors(weights_.folds[0]));
        std::vector<CaseGraph> cases;
        for (int seed = 0; seed < 3; ++seed) {
            CaseFeatures features = toyCase(seed, seed % 2);
            if (seed == 1)
                features.slides.erase(features.slides.begin());
            const CaseNodes nodes = gatherNodes(features, toyWidth);
            cases.push_back({.nodes = nodes, .edges = linkNodes(features, nodes, {}, at::kCPU)});
        }
        const auto logitsOf = [&](std::span<const CaseGraph> some) {
            const Batch batch = model.standardised(makeBatch(some, weights_.task, at::kCPU));
            return model.network->forward(batch, {}).logits;
        };
        for (int index = 0; index < 3; ++index)
            QVERIFY(logitsOf(cases)[index].allclose(logitsOf({&cases[index], 1})[0], 1e-4, 1e-5));
    }

    void calibrationRecoversTheTrueScale() {
        torch::manual_seed(1);
        const at::Tensor honest = 1.5 * torch::randn({3000, 2});
        const auto labels = toVector<int>(honest.softmax(1).multinomial(1));
        Calibration calibration(2);
        calibration.fit(4 * honest + at::tensor({2.F, 0.F}), labels);
        VERIFY_NEAR(calibration.factor.item<float>(), 0.25, 0.03);
        VERIFY_NEAR(calibration.offsets.diff().item<float>(), 0.5, 0.15);
    }

    void aFewRightAnswersDoNotCalibrateToCertainty() {
        const at::Tensor logits = 9 * at::eye(2).repeat({4, 1});
        Calibration calibration(2);
        calibration.fit(logits, std::array{0, 1, 0, 1, 0, 1, 0, 1});
        VERIFY_NEAR(calibration.apply(logits).softmax(1)[0][0].item<float>(), 0.9, 0.03);
    }

    void settingsSurviveJsonAndAreChecked() {
        const nlohmann::json json = presetSettings("bioxcpath", "sjogren");
        QVERIFY(nlohmann::json(json.get<Settings>()) == json);
        QCOMPARE(json.get<Settings>().heads, 4);
        const auto changed = [&](const char* key, const nlohmann::json& value) {
            nlohmann::json copy = json;
            copy[key] = value;
            return copy.get<Settings>();
        };
        VERIFY_ERROR(changed("width", 1'000'000), "width must be between");
        VERIFY_ERROR(changed("gate", "other"), "setting gate");
        VERIFY_ERROR(changed("novelty", 1), "setting novelty");
        VERIFY_ERROR(changed("layers", "four"), "damaged");
        VERIFY_ERROR(presetSettings("bioxcpath", "best"), "Choose default, published");
        VERIFY_ERROR(presetSettings("resnet", "default"), "Choose bioxcpath");
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::EnsembleTest)
#include "ensemble_test.moc"
