#include "core/stats/bootstrap.h"
#include "tests/support/checks.h"

namespace stainscope {
namespace {

/// Right on the first `correct` of `count` patients, whose classes alternate.
Scoring scoringOf(std::size_t firstPatient, int count, int correct) {
    Scoring scoring;
    for (int i = 0; i < count; ++i) {
        const float second = (i % 2 == 1) == (i < correct) ? 0.9F : 0.1F;
        scoring.patients.push_back(firstPatient + i);
        scoring.outcomes.push_back({i % 2, {1 - second, second}});
    }
    return scoring;
}

} // namespace

class BootstrapTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void meanAndErrorAreOverTheScorings() {
        const std::vector folds{scoringOf(0, 10, 6), scoringOf(10, 10, 8), scoringOf(20, 10, 10)};
        const Estimate accuracy = estimateMetrics(folds)[Metric::Accuracy];
        VERIFY_NEAR(accuracy.mean, 0.8, 1e-12);
        VERIFY_NEAR(accuracy.se, 0.2 / std::sqrt(3), 1e-12);
    }

    void theIntervalOfAShareIsTheBinomials() {
        const Estimate accuracy =
            estimateMetrics(std::vector{scoringOf(0, 200, 160)})[Metric::Accuracy];
        const double margin = 1.96 * std::sqrt(0.8 * 0.2 / 200);
        VERIFY_NEAR(accuracy.low, 0.8 - margin, 0.007);
        VERIFY_NEAR(accuracy.high, 0.8 + margin, 0.007);
        QVERIFY(std::isnan(accuracy.se));
    }

    void scoringTheSamePatientsAgainDoesNotNarrowTheInterval() {
        const Scoring scoring = scoringOf(0, 40, 30);
        const Estimate once = estimateMetrics(std::vector{scoring})[Metric::Auc];
        const Estimate thrice = estimateMetrics(std::vector(3, scoring))[Metric::Auc];
        VERIFY_NEAR(thrice.low, once.low, 1e-12);
        VERIFY_NEAR(thrice.high, once.high, 1e-12);
    }

    void pairingSeesAGainThatSeparateIntervalsHide() {
        const std::vector better{scoringOf(0, 100, 76)};
        const std::vector worse{scoringOf(0, 100, 70)};
        QCOMPARE_LT(estimateMetrics(better)[Metric::Accuracy].low, 0.7);
        const Estimate gain = estimateDifference(better, worse)[Metric::Accuracy];
        VERIFY_NEAR(gain.mean, 0.06, 1e-12);
        QCOMPARE_GT(gain.low, 0);
        QCOMPARE(estimateDifference(better, better)[Metric::Auc].high, 0.0);
    }

    void aFoldOfOneClassIsPassedOverInTheAuc() {
        const auto estimates =
            estimateMetrics(std::vector{scoringOf(0, 10, 10), scoringOf(10, 1, 0)});
        QCOMPARE(estimates[Metric::Auc].mean, 1.0);
        QCOMPARE(estimates[Metric::Auc].low, 1.0);
        QCOMPARE(estimates[Metric::Accuracy].mean, 0.5);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::BootstrapTest)
#include "bootstrap_test.moc"
