#pragma once

#include "core/nn/training/trainer.h"
#include "core/pipeline/evaluation.h"
#include "viz/charts/chart.h"
#include "viz/figures/figure.h"

#include <QCoreApplication>

#include <map>
#include <string>
#include <vector>

namespace stainscope {

/// The ensemble's held-out verdicts as charts. Of two classes the curves are the second's, with
/// each network or test fold faint behind; of more, each class has one against the rest.
class EvaluationCharts {
    Q_DECLARE_TR_FUNCTIONS(EvaluationCharts)

public:
    EvaluationCharts(const Evaluation& evaluation, const std::vector<std::string>& classes);

    [[nodiscard]] LineChart roc() const;
    [[nodiscard]] LineChart precisionRecall() const;
    [[nodiscard]] LineChart calibration() const;
    /// Rows are true classes.
    [[nodiscard]] MatrixChart confusion() const;

    /// All four.
    [[nodiscard]] Figure figure(const QString& modelName, bool synthetic) const;

private:
    [[nodiscard]] LineChart curves(LineChart chart, auto pointsOf, bool withScorings) const;

    std::vector<Outcome> outcomes_;
    std::vector<Scoring> scorings_;
    ByMetric<Estimate> ensemble_;
    QStringList classes_;
};

/// Each network's course by epoch.
class LearningCharts {
    Q_DECLARE_TR_FUNCTIONS(LearningCharts)

public:
    void add(const nn::EpochReport& report) { networks_[report.fold].push_back(report); }

    [[nodiscard]] LineChart loss() const;
    [[nodiscard]] LineChart auc() const;

private:
    void addLines(LineChart& chart, const QString& name, const QColor& colour,
                  double nn::EpochReport::* figure) const;

    std::map<int, std::vector<nn::EpochReport>> networks_;
};

} // namespace stainscope
