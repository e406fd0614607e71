#pragma once

#include "core/pipeline/comparison.h"
#include "ui/training/run_dialog.h"
#include "ui/training/text_table_view.h"

#include <QListWidget>

#include <vector>

namespace stainscope {

/// Tests the comparators and ablations on the same splits, and fills in their table row by row.
class ComparisonDialog : public RunDialog {
    Q_OBJECT

public:
    explicit ComparisonDialog(Document& document, QWidget* parent = nullptr);

private:
    [[nodiscard]] TrainingPlan plan() const override;
    [[nodiscard]] bool needsEncoder() const override;
    Job* start(const JobQueue::OnFailure& onFailure) override;
    void meetProject() override;

    [[nodiscard]] std::vector<Contender> ticked() const;
    void listContenders();
    void showRows();
    void exportTable();

    QListWidget* contenders_ = new QListWidget;
    TextTableView* table_;
    QLabel* description_;
    QPushButton* export_ = new QPushButton(tr("Export CSV…"));
    std::vector<ComparisonRow> rows_;
};

} // namespace stainscope
