#pragma once

#include "viz/charts/chart.h"

#include <QScrollArea>

#include <vector>

namespace stainscope {

class ChartView;

/// Charts in as many columns as fit, scrolling where they need more room.
class ChartFlow : public QScrollArea {
    Q_OBJECT

public:
    explicit ChartFlow(QWidget* parent = nullptr);

    void setCharts(std::vector<Chart> charts);

Q_SIGNALS:
    void clicked(const stainscope::Chart& chart, const stainscope::ChartHit& hit);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();

    std::vector<ChartView*> views_;
    int widestChart_ = 1;
};

} // namespace stainscope
