#pragma once

#include "core/nn/explanation.h"

#include <QWidget>

#include <vector>

namespace stainscope {

/// A bar for each class, with a tick where each fold put it.
class ProbabilityBars : public QWidget {
    Q_OBJECT

public:
    explicit ProbabilityBars(QWidget* parent = nullptr);

    void setExplanation(const Explanation& explanation);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Row {
        QString name;
        float probability = 0;
        std::vector<float> byFold;
    };

    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 4; }

    std::vector<Row> rows_;
};

} // namespace stainscope
