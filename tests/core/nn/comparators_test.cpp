#include "core/nn/models/comparators/comparators.h"
#include "core/nn/tensors.h"
#include "core/nn/weights/state_dict.h"
#include "tests/support/checks.h"

#include <ATen/ATen.h>

namespace stainscope::nn {
namespace {

/// `links` has a 1 in row j and column i for an edge j→i.
Batch batchOf(const at::Tensor& features, const at::Tensor& sizes, const at::Tensor& links) {
    const at::Tensor ends = links.sum(0).cumsum(0);
    return {.features = features,
            .graph = {at::constant_pad_nd(ends, {1, 0}).to(at::kInt),
                      links.t().nonzero().select(1, 1).to(at::kInt).contiguous()},
            .nodeCounts = toVector<std::int64_t>(sizes),
            .caseOfNode = toVector<std::int32_t>(at::repeat_interleave(sizes))};
}

double relativeError(const at::Tensor& actual, const at::Tensor& expected) {
    if (actual.sizes() != expected.sizes() || !actual.isnan().equal(expected.isnan()))
        return 1;
    return ((actual - expected).nan_to_num().abs().max() / expected.nan_to_num().abs().max())
        .item<double>();
}

} // namespace

class ComparatorsTest : public QObject {
    Q_OBJECT

    /// Made by tests/vectors/make_comparators.py.
    std::map<std::string, at::Tensor> vectors_ =
        readStateDict(test::sourceFolder() / "tests/vectors/comparators.safetensors").tensors;
    Task task_{6, {"a", "b", "c"}, {"H&E", "CD3"}};

private Q_SLOTS:
    void matchesAnIndependentComputation_data() {
        QTest::addColumn<QString>("name");
        for (const Architecture& architecture : comparators())
            if (architecture.name != "logistic")
                QTest::newRow(architecture.name.c_str())
                    << QString::fromStdString(architecture.name);
    }

    void matchesAnIndependentComputation() {
        const std::string name = QTest::currentDataTag();
        const auto expected = [&](const std::string& key) { return vectors_.at(name + "/" + key); };
        Settings settings = presetSettings(name, "published");
        settings.width = 16;
        const auto network = findArchitecture(name).make(settings, task_);
        for (const auto& parameter : network->named_parameters())
            parameter.value().detach().copy_(expected(parameter.key()));

        const at::Tensor features = vectors_["features"];
        const at::Tensor sizes = vectors_["sizes"];
        const at::Tensor links =
            vectors_[settings.graph.edges == EdgeChoice::Region ? "region" : "feature"];
        const Output all =
            network->forward(batchOf(features, sizes, links), {.labels = vectors_["labels"]});
        QCOMPARE_LT(relativeError(all.logits, expected("logits")), 1e-4);
        VERIFY_NEAR(all.auxiliaryLoss.defined() ? all.auxiliaryLoss.item<double>() : 0,
                    expected("loss").item<double>(), 1e-5);

        const auto count = sizes[0].item<std::int64_t>();
        const Batch first = batchOf(features.slice(0, 0, count), sizes.slice(0, 0, 1),
                                    links.slice(0, 0, count).slice(1, 0, count));
        QCOMPARE_LT(relativeError(network->forward(first, {.explain = true}).attention,
                                  expected("attention")),
                    1e-4);

        (all.auxiliaryLoss.defined() ? all.logits + all.auxiliaryLoss : all.logits)
            .sum()
            .backward();
        for (const auto& parameter : network->named_parameters())
            QVERIFY2(parameter.value().grad().isfinite().all().item<bool>(),
                     parameter.key().c_str());
    }

    void logisticRegressionMatchesScikitLearn() {
        const auto cases = [&](std::int64_t from, std::int64_t to) {
            const auto part = [&](const char* key) { return vectors_.at(key).slice(0, from, to); };
            Batch batch = batchOf(part("logistic/features").flatten(0, 1),
                                  at::full({to - from}, 4, at::kLong), at::eye(4 * (to - from)));
            batch.stainOfNode = toVector<std::int32_t>(part("logistic/stains"));
            return std::pair(batch, toVector<int>(part("logistic/labels")));
        };
        const auto network = makeLogisticRegression({}, task_);
        QVERIFY(
            network->solve([&](const BatchVisitor& visit) { std::apply(visit, cases(0, 60)); },
                           [&](const BatchVisitor& visit) { std::apply(visit, cases(60, 90)); }));
        QCOMPARE_LT(relativeError(network->forward(cases(0, 90).first, {}).logits.softmax(1),
                                  vectors_["logistic/probabilities"]),
                    1e-3);
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::ComparatorsTest)
#include "comparators_test.moc"
