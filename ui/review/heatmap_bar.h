#pragma once

#include "ui/document/document.h"
#include "viz/view/heatmap.h"

#include <QComboBox>
#include <QSlider>
#include <QWidget>

#include <memory>
#include <vector>

namespace stainscope {

/// Which of the analysis's maps is drawn, and how. The choice carries over from case to case.
class HeatmapBar : public QWidget {
    Q_OBJECT

public:
    explicit HeatmapBar(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] HeatmapStyle heatmapStyle() const;
    /// The last that heatmapChanged() gave.
    [[nodiscard]] std::shared_ptr<const Heatmap> heatmap() const { return heatmap_; }

Q_SIGNALS:
    /// Null if there is none.
    void heatmapChanged(const std::shared_ptr<const stainscope::Heatmap>& heatmap);
    void heatmapStyleChanged(stainscope::HeatmapStyle style);

private:
    void listChoices();
    void choose(HeatmapChoice choice);

    Document& document_;
    std::vector<HeatmapChoice> choices_;
    HeatmapChoice chosen_;
    std::shared_ptr<const Heatmap> heatmap_;
    QComboBox* maps_ = new QComboBox;
    QSlider* opacity_ = new QSlider(Qt::Horizontal);
    QSlider* threshold_ = new QSlider(Qt::Horizontal);
};

} // namespace stainscope
