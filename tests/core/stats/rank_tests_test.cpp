#include "core/stats/rank_tests.h"
#include "core/stats/summary.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <fstream>
#include <vector>

namespace stainscope {

class RankTestsTest : public QObject {
    Q_OBJECT

    using Sample = std::vector<double>;
    const nlohmann::json scipy_ = nlohmann::json::parse(
        std::ifstream(test::sourceFolder() / "tests/vectors/rank-tests.json"));

    static void compare(const RankTest& ours, const nlohmann::json& example) {
        const std::string name = example["name"];
        QVERIFY2(std::abs(ours.statistic - example["statistic"].get<double>()) < 1e-9,
                 name.c_str());
        QVERIFY2(std::abs(ours.p / example["p"].get<double>() - 1) < 1e-9, name.c_str());
    }

private Q_SLOTS:
    void mannWhitneyEqualsScipy() {
        for (const auto& example : scipy_.at("mann_whitney"))
            compare(mannWhitney(example["samples"][0], example["samples"][1]), example);
    }

    void kruskalWallisEqualsScipy() {
        for (const auto& example : scipy_.at("kruskal_wallis"))
            compare(kruskalWallis(example["samples"].get<std::vector<Sample>>()), example);
    }

    void adjustmentEqualsScipy() {
        for (const auto& example : scipy_.at("benjamini_hochberg")) {
            const Sample adjusted = benjaminiHochberg(example["p"].get<Sample>());
            QCOMPARE(adjusted.size(), example["adjusted"].size());
            for (std::size_t i = 0; i < adjusted.size(); ++i)
                QCOMPARE(adjusted[i], example["adjusted"][i].get<double>());
        }
    }

    void summariesEqualNumpy() {
        for (const auto& example : scipy_.at("summaries")) {
            const SampleSummary summary = summarise(example["values"].get<Sample>());
            QCOMPARE(summary.mean, example["mean"].get<double>());
            VERIFY_NEAR(summary.sd, example["sd"].get<double>(), 1e-9);
            QCOMPARE(summary.lowerQuartile, example["q"][0].get<double>());
            QCOMPARE(summary.median, example["q"][1].get<double>());
            QCOMPARE(summary.upperQuartile, example["q"][2].get<double>());
        }
    }

    void whiskersStopShortOfOutliers() {
        const SampleSummary summary = summarise(Sample{-50, 1, 2, 3, 4, 5, 60, NAN});
        QCOMPARE(summary.count, 7U);
        QCOMPARE(summary.lowerWhisker, 1.0);
        QCOMPARE(summary.upperWhisker, 5.0);
    }

    void tooFewValuesGiveNoFigure() {
        QVERIFY(std::isnan(summarise(Sample{}).mean));
        QVERIFY(std::isnan(summarise(Sample{3}).sd));
        QVERIFY(std::isnan(mannWhitney({}, {1, 2}).p));
        QVERIFY(std::isnan(kruskalWallis(std::vector<Sample>{{1}, {}, {2}}).p));
    }

    void equalValuesShowNoDifference() {
        QCOMPARE(mannWhitney({0, 0, 0}, {0, 0}).p, 1.0);
        QCOMPARE(kruskalWallis(std::vector<Sample>{{0, 0}, {0}, {0, 0}}).p, 1.0);
    }

    void aMissingTestDoesNotWeakenTheOthers() {
        const Sample adjusted = benjaminiHochberg(Sample{0.01, NAN, 0.5});
        QCOMPARE(adjusted[0], 0.02);
        QVERIFY(std::isnan(adjusted[1]));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::RankTestsTest)
#include "rank_tests_test.moc"
