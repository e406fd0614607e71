#include "ui/review/probability_bars.h"

#include "ui/widgets/text.h"
#include "viz/view/colours.h"

#include <QPainter>

#include <algorithm>

namespace stainscope {

ProbabilityBars::ProbabilityBars(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Probability of each class"));
    setToolTip(tr("The bar is the calibrated mean of the folds. Each tick is one fold."));
}

void ProbabilityBars::setExplanation(const Explanation& explanation) {
    rows_.clear();
    QStringList spoken;
    for (std::size_t i = 0; i < explanation.classes.size(); ++i) {
        Row& row = rows_.emplace_back(QString::fromStdString(explanation.classes[i]),
                                      explanation.probabilities.at(i));
        for (const FoldExplanation& fold : explanation.folds)
            row.byFold.push_back(fold.probabilities.at(i));
        spoken << row.name + ' ' + probabilityText(row.probability);
    }
    setAccessibleDescription(spoken.join(", "));
    setFixedHeight(rowHeight() * static_cast<int>(rows_.size()));
    update();
}

void ProbabilityBars::paintEvent(QPaintEvent* /*event*/) {
    int nameWidth = 0;
    for (const Row& row : rows_)
        nameWidth = std::max(nameWidth, fontMetrics().horizontalAdvance(row.name) + 2);
    nameWidth = std::min(nameWidth, width() / 3);
    const int figureWidth = fontMetrics().horizontalAdvance(probabilityText(1));

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int i = 0; const Row& row : rows_) {
        const QRectF line(0, i * rowHeight(), width(), rowHeight());
        const QRectF track(nameWidth + 10, line.center().y() - 3,
                           width() - nameWidth - figureWidth - 20, 6);
        painter.setPen(Qt::NoPen);
        painter.setBrush(palette().mid());
        painter.drawRoundedRect(track, 3, 3);
        painter.setBrush(classColour(i++));
        painter.drawRoundedRect(track.adjusted(0, 0, (row.probability - 1) * track.width(), 0), 3,
                                3);

        painter.setPen(palette().text().color());
        for (const float probability : row.byFold) {
            const double x = track.left() + probability * track.width();
            painter.drawLine(QLineF(x, track.top() - 2, x, track.bottom() + 2));
        }
        painter.drawText(line, Qt::AlignVCenter,
                         fontMetrics().elidedText(row.name, Qt::ElideRight, nameWidth));
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, probabilityText(row.probability));
    }
}

} // namespace stainscope
