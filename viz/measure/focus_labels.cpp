#include "viz/measure/focus_labels.h"

#include "viz/view/text_line.h"

#include <QFontMetricsF>
#include <QLocale>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace stainscope {

FocusLabels::FocusLabels(FocusScore score, double mpp) : score_(std::move(score)), mpp_(mpp) {}

void FocusLabels::paintPane(QPainter& painter, const PaneGeometry& pane) const {
    if (pane.slide != score_.slide)
        return;
    const double pointsAMicron = pane.toScreen.scale() / mpp_;
    painter.setFont(captionFont(painter.font()));
    const QFontMetricsF metrics(painter.font());
    for (std::size_t index = 0; index < score_.foci.size(); ++index) {
        const LymphoidFocus& focus = score_.foci[index];
        const double radius = 1000 * std::sqrt(focus.area / std::numbers::pi) * pointsAMicron;
        const QPointF place = toQPoint(pane.toScreen(focus.place));
        const double reach = 4 * radius + 60;
        if (!pane.frame.adjusted(-reach, -reach, reach, reach).contains(place))
            continue;
        if (pointsAMicron >= 0.8) {
            QPolygonF dots;
            for (const SlidePoint cell : focus.cells)
                dots << toQPoint(pane.toScreen(cell));
            painter.setPen(QPen(QColor(255, 225, 25), std::min(2 * pointsAMicron, 4.0),
                                Qt::SolidLine, Qt::RoundCap));
            painter.drawPoints(dots);
        }

        QString text = QLocale().toString(index + 1);
        if (focus.lymphocytes && radius > 24)
            text = QObject::tr("%1: %L2 lymphocytes").arg(text).arg(*focus.lymphocytes);
        QRectF plate(0, 0, metrics.horizontalAdvance(text) + 8, 16);
        plate.moveCenter(place - QPointF(0, radius + 12));
        painter.setPen(Qt::NoPen);
        painter.setBrush(focus.counts() ? QColor(0, 0, 0, 190) : QColor(255, 255, 255, 215));
        painter.drawRoundedRect(plate, 3, 3);
        painter.setPen(focus.counts() ? Qt::white : Qt::darkGray);
        painter.drawText(plate, Qt::AlignCenter, text);
    }
}

} // namespace stainscope
