#pragma once

#include "viz/charts/paint_chart.h"

#include <QPixmap>
#include <QWidget>

#include <optional>
#include <vector>

namespace stainscope {

/// Shows any chart in the colours of its palette, with tooltips. The arrow keys step through its
/// parts, and Enter clicks one.
class ChartView : public QWidget {
    Q_OBJECT

public:
    explicit ChartView(QWidget* parent = nullptr);

    /// Quick enough to call for every epoch of a live curve.
    void setChart(Chart chart);
    [[nodiscard]] const Chart& chart() const { return chart_; }

    /// The parts as they lie in the widget now.
    [[nodiscard]] const std::vector<ChartTarget>& targets();

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;
    [[nodiscard]] int heightForWidth(int width) const override;

Q_SIGNALS:
    void clicked(const stainscope::ChartHit& hit);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void paintPictureIfStale();
    std::optional<std::size_t> targetAt(QPointF position);
    void pointAt(std::optional<std::size_t> target);

    Chart chart_;
    QPixmap picture_;
    std::vector<ChartTarget> targets_;
    std::optional<std::size_t> pointedAt_;
};

} // namespace stainscope
