#include "viz/evaluation/evaluation_charts.h"

#include "viz/charts/paint_chart.h"
#include "viz/view/colours.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

ChartAxis unitAxis(const QString& title) {
    return {.title = title, .min = 0, .max = 1};
}

QList<QPointF> toPoints(const std::vector<CurvePoint>& curve) {
    QList<QPointF> points;
    for (const auto& [x, y] : curve)
        points << QPointF(x, y);
    return points;
}

QString withInterval(const Estimate& estimate) {
    return QString::fromStdString(formatMean(estimate) + " (" + formatInterval(estimate) + ")");
}

} // namespace

EvaluationCharts::EvaluationCharts(const Evaluation& evaluation,
                                   const std::vector<std::string>& classes)
    : outcomes_(evaluation.outcomes()), scorings_(evaluation.scorings()),
      ensemble_(evaluation.ensemble) {
    for (const std::string& name : classes)
        classes_ << QString::fromStdString(name);
}

LineChart EvaluationCharts::curves(LineChart chart, auto pointsOf, bool withScorings) const {
    const bool binary = classes_.size() == 2;
    if (binary && withScorings)
        for (const Scoring& scoring : scorings_)
            chart.lines.push_back(
                {{}, classColour(1), pointsOf(scoring.outcomes, 1), LineChart::Style::Faint});
    for (int c = binary ? 1 : 0; c < classes_.size(); ++c)
        chart.lines.push_back({classes_[c], classColour(c), pointsOf(outcomes_, c),
                               withScorings ? LineChart::Style::Solid : LineChart::Style::Dotted});
    return chart;
}

LineChart EvaluationCharts::roc() const {
    const auto pointsOf = [](std::span<const Outcome> outcomes, int c) {
        return toPoints(rocCurve(outcomes, c));
    };
    return curves({.title = tr("ROC: AUC %1").arg(withInterval(ensemble_[Metric::Auc])),
                   .x = unitAxis(tr("False positive rate")),
                   .y = unitAxis(tr("True positive rate")),
                   .diagonal = true},
                  pointsOf, true);
}

LineChart EvaluationCharts::precisionRecall() const {
    // Drawn as the steps whose area is the average precision. Straight lines would flatter it.
    const auto stepsOf = [](std::span<const Outcome> outcomes, int c) {
        QList<QPointF> steps;
        double reached = 0;
        for (const auto& [recall, precision] : precisionRecallCurve(outcomes, c))
            if (recall > reached)
                steps << QPointF(std::exchange(reached, recall), precision)
                      << QPointF(recall, precision);
        return steps;
    };
    return curves(
        {.title =
             tr("Precision-recall: AP %1").arg(withInterval(ensemble_[Metric::AveragePrecision])),
         .x = unitAxis(tr("Recall")),
         .y = unitAxis(tr("Precision"))},
        stepsOf, true);
}

LineChart EvaluationCharts::calibration() const {
    const auto pointsOf = [](std::span<const Outcome> outcomes, int c) {
        constexpr int casesInBin = 15;
        const int bins = std::clamp(static_cast<int>(outcomes.size()) / casesInBin, 3, 10);
        return toPoints(calibrationCurve(outcomes, c, bins));
    };
    return curves({.title = tr("Calibration"),
                   .x = unitAxis(tr("Predicted probability")),
                   .y = unitAxis(tr("Observed share")),
                   .diagonal = true},
                  pointsOf, false);
}

MatrixChart EvaluationCharts::confusion() const {
    return {.title = tr("Confusion"),
            .rowTitle = tr("Label"),
            .columnTitle = tr("Predicted"),
            .rows = classes_,
            .columns = classes_,
            .values =
                confusionMatrix(outcomes_) | std::views::join | std::ranges::to<std::vector>(),
            .axis = {.title = tr("Patients"), .whole = true},
            .scale = MatrixChart::Scale::FromZero,
            .decimals = 0};
}

Figure EvaluationCharts::figure(const QString& modelName, bool synthetic) const {
    QString note = tr("The ensemble's verdicts on %1 held-out patients, with 95% bootstrap "
                      "intervals. Faint lines are single networks or test folds.")
                       .arg(outcomes_.size());
    if (synthetic)
        note += ' ' + tr("Synthetic data.");
    return captioned(chartGrid({roc(), calibration(), precisionRecall(), confusion()}, 2),
                     tr("Test results of %1").arg(modelName), note);
}

void LearningCharts::addLines(LineChart& chart, const QString& name, const QColor& colour,
                              double nn::EpochReport::* figure) const {
    // The newest network stands out, and alone is named in the legend.
    for (const auto& [network, epochs] : networks_) {
        const bool newest = network == networks_.rbegin()->first;
        LineChart::Line line{.name = newest ? name : QString(),
                             .colour = colour,
                             .style = newest ? LineChart::Style::Solid : LineChart::Style::Faint};
        for (const nn::EpochReport& report : epochs)
            line.points << QPointF(report.epoch, report.*figure);
        chart.lines.push_back(std::move(line));
    }
}

LineChart LearningCharts::loss() const {
    LineChart chart{.title = tr("Loss"),
                    .x = {.title = tr("Epoch"), .whole = true},
                    .y = {.title = tr("Cross-entropy"), .min = 0}};
    addLines(chart, tr("Training"), classColour(0), &nn::EpochReport::trainingLoss);
    addLines(chart, tr("Validation"), classColour(1), &nn::EpochReport::validationLoss);
    return chart;
}

LineChart LearningCharts::auc() const {
    LineChart chart{
        .title = tr("AUC"), .x = {.title = tr("Epoch"), .whole = true}, .y = unitAxis(tr("AUC"))};
    addLines(chart, tr("Validation"), classColour(1), &nn::EpochReport::validationAuc);
    return chart;
}

} // namespace stainscope
