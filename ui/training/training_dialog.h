#pragma once

#include "ui/training/run_dialog.h"
#include "viz/charts/chart_view.h"
#include "viz/evaluation/evaluation_charts.h"

#include <QTabWidget>

namespace stainscope {

/// Trains a model with live curves, makes it the document's, and shows its test results.
class TrainingDialog : public RunDialog {
    Q_OBJECT

public:
    explicit TrainingDialog(Document& document, QWidget* parent = nullptr);

private:
    [[nodiscard]] TrainingPlan plan() const override;
    Job* start(const JobQueue::OnFailure& onFailure) override;
    void meetProject() override;

    void suggestName();
    void forgetRun();
    void showCurves();

    QTabWidget* tabs_ = new QTabWidget;
    ChartView* loss_ = new ChartView;
    ChartView* auc_ = new ChartView;
    LearningCharts curves_;
    /// Epochs may come far faster than charts are worth painting.
    QTimer repaint_;
};

} // namespace stainscope
