#pragma once

#include "core/pipeline/cohort_summary.h"
#include "ui/jobs/job.h"
#include "viz/charts/cohort_charts.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace stainscope {

class ChartFlow;
class Document;
class LayerBox;
class StatisticsTable;

/// What the chosen model attends to, by label, over the project's cases. It is computed in the
/// background once the view is shown. A click on a point opens that case.
class CohortView : public QWidget {
    Q_OBJECT

public:
    explicit CohortView(Document& document, QWidget* parent = nullptr);

Q_SIGNALS:
    /// A click has changed what the panes show.
    void caseOpened();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeChoices();
    void invalidate();
    void compute();
    void showProgress();
    void showCohort();
    void follow(const Chart& chart, const ChartHit& hit);
    [[nodiscard]] QString status() const;
    [[nodiscard]] CohortPage page() const;
    [[nodiscard]] CohortSummary forExport() const;
    void listPages();

    Document& document_;
    CohortSummary cohort_;
    bool stale_ = true;
    /// Why there is no cohort to show.
    QString problem_;
    LatestJob job_;

    QComboBox* page_;
    LayerBox* layer_;
    QComboBox* folds_;
    QPushButton* refresh_;
    QLabel* status_;
    QPlainTextEdit* failures_;
    ChartFlow* charts_;
    StatisticsTable* statistics_;
};

} // namespace stainscope
