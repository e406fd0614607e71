#pragma once

#include "core/pipeline/evaluation.h"
#include "ui/document/document.h"
#include "ui/training/text_table_view.h"
#include "viz/charts/chart_view.h"

#include <QDialog>
#include <QLabel>
#include <QListWidget>

#include <memory>
#include <optional>

namespace stainscope {

/// How the document's model did on its test patients. A click on a confusion cell lists its cases,
/// and a click on one of those shows it.
class ResultsView : public QWidget {
    Q_OBJECT

public:
    explicit ResultsView(Document& document, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeCaseColumn();
    void followModel();
    void showCharts();
    void listCases();

    Document& document_;
    QLabel* heading_;
    QLabel* message_;
    QWidget* content_ = new QWidget;
    TextTableView* metrics_;
    ChartView* roc_ = new ChartView;
    ChartView* precisionRecall_ = new ChartView;
    ChartView* calibration_ = new ChartView;
    ChartView* confusion_ = new ChartView;
    QLabel* cellTitle_;
    QListWidget* cases_ = new QListWidget;

    std::shared_ptr<const ModelCard> card_;
    Evaluation evaluation_;
    /// By member of the model's cohort. Empty until they have been found.
    std::vector<std::string> caseIds_;
    /// The predicted class and the label.
    std::optional<QPoint> cell_;
    LatestJob search_;
};

class ResultsDialog : public QDialog {
    Q_OBJECT

public:
    explicit ResultsDialog(Document& document, QWidget* parent = nullptr);
};

} // namespace stainscope
