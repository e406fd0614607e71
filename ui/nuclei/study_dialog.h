#pragma once

#include "core/pipeline/neighbourhood_study.h"
#include "ui/training/run_dialog.h"

#include <QTabWidget>

#include <array>

namespace stainscope {

class ChartView;
class StudyMapsView;
class TextTableView;

/// Sweeps the size of a model's neighbourhoods, and fills in its charts size by size.
class StudyDialog : public RunDialog {
    Q_OBJECT

public:
    explicit StudyDialog(Document& document, QWidget* parent = nullptr);

private:
    [[nodiscard]] TrainingPlan plan() const override;
    Job* start(const JobQueue::OnFailure& onFailure) override;
    void meetProject() override;

    QWidget* makeResults();
    [[nodiscard]] std::vector<Contender> contenders() const;
    [[nodiscard]] NeighbourhoodStudy forExport() const;
    void chooseNucleusClass();
    void showStudy(NeighbourhoodStudy study);

    QTabWidget* tabs_ = new QTabWidget;
    QWidget* charts_ = new QWidget;
    std::array<ChartView*, 3> views_{};
    TextTableView* table_;
    QLabel* description_;
    QWidget* classRow_ = new QWidget;
    QComboBox* classes_ = new QComboBox;
    QToolButton* save_ = nullptr;
    QAction* saveCurves_ = nullptr;
    StudyMapsView* maps_;

    NeighbourhoodStudy study_;
    LatestJob scoring_;
};

} // namespace stainscope
