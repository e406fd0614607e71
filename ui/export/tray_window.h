#pragma once

#include "ui/export/figure_tray.h"
#include "ui/jobs/job_queue.h"
#include "viz/figures/panel_sheet.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QListWidget;
class QPushButton;
class QSpinBox;

namespace stainscope {

/// Arranges the tray's panels, and shows the figure as it will be saved.
class TrayWindow : public QDialog {
    Q_OBJECT

public:
    TrayWindow(FigureTray& tray, JobQueue& jobs);

    [[nodiscard]] PanelSheet sheet() const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeList();
    QLayout* makeChoices();
    void movePanel(int step);
    void showPanels();
    void enableButtons();
    void showPreview();

    FigureTray& tray_;
    JobQueue& jobs_;
    QListWidget* list_;
    QPushButton* up_;
    QPushButton* down_;
    QPushButton* remove_;
    QSpinBox* width_;
    QSpinBox* columns_;
    QComboBox* letters_;
    QLabel* preview_;
    QLabel* facts_;
    QLabel* warning_;
    QWidget* output_;
    LatestJob drawing_;
};

} // namespace stainscope
