#include "core/io/files.h"
#include "core/stats/metrics.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>

namespace stainscope {
namespace {

nlohmann::json examples() {
    return readJson(test::sourceFolder() / "tests/vectors/metrics.json");
}

void compareCurve(const std::vector<CurvePoint>& curve, const nlohmann::json& expected) {
    QCOMPARE(curve.size(), expected.size());
    for (std::size_t i = 0; i < curve.size(); ++i) {
        VERIFY_NEAR(curve[i].x, expected[i][0].get<double>(), 1e-12);
        VERIFY_NEAR(curve[i].y, expected[i][1].get<double>(), 1e-12);
    }
}

} // namespace

class MetricsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equalScikitLearns_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; const auto& example : examples())
            QTest::newRow(example["name"].get<std::string>().c_str()) << index++;
    }

    void equalScikitLearns() {
        QFETCH(int, index);
        const nlohmann::json example = examples()[index];
        std::vector<Outcome> outcomes;
        for (std::size_t i = 0; i < example["labels"].size(); ++i)
            outcomes.push_back({example["labels"][i], example["probabilities"][i]});

        const auto metrics = measure(outcomes);
        for (const MetricName& name : metricNames)
            VERIFY_NEAR(metrics[name.metric], example[name.key].get<double>(), 1e-12);
        QVERIFY(nlohmann::json(confusionMatrix(outcomes)) == example["confusion"]);
        compareCurve(rocCurve(outcomes, 1), example["roc"]);
        compareCurve(precisionRecallCurve(outcomes, 1), example["precision_recall"]);
        compareCurve(calibrationCurve(outcomes, 1, 8), example["calibration"]);
    }

    void aWeightCountsAsRepeats() {
        const Outcome a{0, {0.4F, 0.6F}};
        const Outcome b{1, {0.3F, 0.7F}};
        const Outcome c{1, {0.8F, 0.2F}};
        const auto weighted =
            measure(std::vector<Outcome>{a, {1, b.probabilities, 3}, c, {0, {0.1F, 0.9F}, 0}});
        QCOMPARE(weighted.values, measure(std::vector{a, b, b, b, c}).values);
    }

    void rankingIsUndefinedForOneClass() {
        const std::vector<Outcome> outcomes{{0, {0.9F, 0.1F}}, {0, {0.4F, 0.6F}}};
        QVERIFY(std::isnan(measure(outcomes)[Metric::Auc]));
        QVERIFY(std::isnan(measure(outcomes)[Metric::AveragePrecision]));
        QCOMPARE(measure(outcomes)[Metric::Accuracy], 0.5);
        QVERIFY(rocCurve(outcomes, 1).empty());
    }

    void anAbsentClassIsPassedOver() {
        QCOMPARE(auc(std::vector<Outcome>{{0, {0.6F, 0.3F, 0.1F}}, {2, {0.2F, 0.3F, 0.5F}}}), 1.0);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::MetricsTest)
#include "metrics_test.moc"
