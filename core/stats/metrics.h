#pragma once

#include "core/base/auc.h"

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace stainscope {

/// Precision, recall and F1 are macro means. AUC and average precision are meanOverClasses().
enum class Metric { Accuracy, F1, Precision, Recall, Auc, AveragePrecision };

struct MetricName {
    Metric metric;
    /// For JSON and CSV.
    std::string_view key;
    std::string_view title;
};

inline constexpr std::array<MetricName, 6> metricNames{{
    {Metric::Accuracy, "accuracy", "Accuracy"},
    {Metric::F1, "f1", "Macro F1"},
    {Metric::Precision, "precision", "Precision"},
    {Metric::Recall, "recall", "Recall"},
    {Metric::Auc, "auc", "AUC"},
    {Metric::AveragePrecision, "average_precision", "Average precision"},
}};

template <class Value>
struct ByMetric {
    std::array<Value, metricNames.size()> values{};

    auto& operator[](this auto&& self, Metric metric) {
        return self.values[static_cast<std::size_t>(metric)];
    }
};

/// The most probable class; of equals, the first.
int predictedClass(const Outcome& outcome);

/// Counts by true class, then by predicted class. Here and below, `outcomes` is not empty.
std::vector<std::vector<double>> confusionMatrix(std::span<const Outcome> outcomes);

/// As scikit-learn defines them, with 0 for a ratio of nothing.
ByMetric<double> measure(std::span<const Outcome> outcomes);

struct CurvePoint {
    double x = 0;
    double y = 0;
};

/// True against false positive rate. Empty without both a positive and a negative case.
std::vector<CurvePoint> rocCurve(std::span<const Outcome> outcomes, int positiveClass);

/// Precision against recall, from (0, 1). Empty without a positive case.
std::vector<CurvePoint> precisionRecallCurve(std::span<const Outcome> outcomes, int positiveClass);

/// The share of positives against the mean probability, for each equal bin that holds a case.
std::vector<CurvePoint> calibrationCurve(std::span<const Outcome> outcomes, int positiveClass,
                                         int binCount);

} // namespace stainscope
