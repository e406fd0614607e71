#pragma once

#include "core/pipeline/measure/dab_measurement.h"

#include <QWidget>

#include <string>

class QDoubleSpinBox;
class QLabel;
class QSlider;

namespace stainscope {

class StainChoices;

/// One stain's threshold, and its figures at that threshold.
class DabCard : public QWidget {
    Q_OBJECT

public:
    DabCard(const std::string& stain, StainChoices& choices, QWidget* parent = nullptr);

    [[nodiscard]] const std::string& stain() const { return stain_; }
    /// The default is for a stain that is still being measured.
    void setResult(StainDab result = {});

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void choose(double threshold);
    void refresh();

    std::string stain_;
    StainChoices& choices_;
    StainDab result_;

    QSlider* slider_;
    QDoubleSpinBox* threshold_;
    QLabel* areaShare_;
    QLabel* area_;
    QLabel* cellShare_;
    QLabel* cells_;
    QLabel* warnings_;
};

} // namespace stainscope
