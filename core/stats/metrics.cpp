#include "core/stats/metrics.h"

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

double ratioOrZero(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

double precisionOf(const Tally& tally) {
    return tally.positives / (tally.positives + tally.negatives);
}

double averagePrecision(std::span<const Tally> sweep) {
    double sum = 0;
    for (std::size_t i = 1; i < sweep.size(); ++i)
        sum += (sweep[i].positives - sweep[i - 1].positives) * precisionOf(sweep[i]);
    return sum / sweep.back().positives;
}

} // namespace

int predictedClass(const Outcome& outcome) {
    return static_cast<int>(std::ranges::max_element(outcome.probabilities) -
                            outcome.probabilities.begin());
}

std::vector<std::vector<double>> confusionMatrix(std::span<const Outcome> outcomes) {
    const std::size_t classCount = outcomes.front().probabilities.size();
    std::vector counts(classCount, std::vector<double>(classCount));
    for (const Outcome& outcome : outcomes)
        counts[outcome.label][predictedClass(outcome)] += outcome.weight;
    return counts;
}

ByMetric<double> measure(std::span<const Outcome> outcomes) {
    const auto counts = confusionMatrix(outcomes);
    ByMetric<double> metrics;
    double cases = 0;
    int classesSeen = 0;
    for (std::size_t c = 0; c < counts.size(); ++c) {
        double actual = 0;
        double predicted = 0;
        for (std::size_t other = 0; other < counts.size(); ++other) {
            actual += counts[c][other];
            predicted += counts[other][c];
        }
        const double hits = counts[c][c];
        cases += actual;
        classesSeen += actual + predicted > 0 ? 1 : 0;
        metrics[Metric::Accuracy] += hits;
        metrics[Metric::F1] += ratioOrZero(2 * hits, actual + predicted);
        metrics[Metric::Precision] += ratioOrZero(hits, predicted);
        metrics[Metric::Recall] += ratioOrZero(hits, actual);
    }
    metrics[Metric::Accuracy] /= cases;
    for (const Metric macro : {Metric::F1, Metric::Precision, Metric::Recall})
        metrics[macro] /= classesSeen;
    metrics[Metric::Auc] = auc(outcomes);
    metrics[Metric::AveragePrecision] = meanOverClasses(outcomes, averagePrecision);
    return metrics;
}

std::vector<CurvePoint> rocCurve(std::span<const Outcome> outcomes, int positiveClass) {
    const std::vector<Tally> sweep = sweepThresholds(outcomes, positiveClass);
    const Tally all = sweep.back();
    if (all.positives == 0 || all.negatives == 0)
        return {};
    std::vector<CurvePoint> curve;
    for (const Tally& tally : sweep)
        curve.push_back({tally.negatives / all.negatives, tally.positives / all.positives});
    return curve;
}

std::vector<CurvePoint> precisionRecallCurve(std::span<const Outcome> outcomes, int positiveClass) {
    const std::vector<Tally> sweep = sweepThresholds(outcomes, positiveClass);
    if (sweep.back().positives == 0)
        return {};
    std::vector<CurvePoint> curve{{0, 1}};
    for (const Tally& tally : std::span(sweep).subspan(1))
        curve.push_back({tally.positives / sweep.back().positives, precisionOf(tally)});
    return curve;
}

std::vector<CurvePoint> calibrationCurve(std::span<const Outcome> outcomes, int positiveClass,
                                         int binCount) {
    struct Bin {
        double cases = 0;
        double positives = 0;
        double probability = 0;
    };
    std::vector<Bin> bins(binCount);
    for (const auto& [label, probabilities, weight] : outcomes) {
        const double probability = probabilities[positiveClass];
        // A probability on an edge belongs to the bin below it.
        const int index = static_cast<int>(std::ceil(probability * binCount)) - 1;
        Bin& bin = bins[std::clamp(index, 0, binCount - 1)];
        bin.cases += weight;
        bin.positives += label == positiveClass ? weight : 0;
        bin.probability += probability * weight;
    }
    std::vector<CurvePoint> curve;
    for (const Bin& bin : bins)
        if (bin.cases > 0)
            curve.push_back({bin.probability / bin.cases, bin.positives / bin.cases});
    return curve;
}

} // namespace stainscope
