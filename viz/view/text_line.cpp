#include "viz/view/text_line.h"

#include <QFontMetricsF>
#include <QPainter>

namespace stainscope {
namespace {

constexpr double gap = 6;

} // namespace

QFont captionFont(QFont base, bool isBold) {
    base.setPixelSize(12);
    base.setBold(isBold);
    return base;
}

TextLine::TextLine(QPainter& painter, const QRectF& area)
    : painter_(painter), area_(area), rest_(area) {
    if (area.height() >= 2 * rowHeight)
        rest_.setHeight(rowHeight);
}

void TextLine::makeRoom(double width) {
    if (width > room() && rest_.left() > area_.left() &&
        rest_.bottom() + rowHeight <= area_.bottom())
        rest_ = {area_.left(), rest_.bottom(), area_.width(), rowHeight};
}

double TextLine::widthOf(const QString& text, bool isBold) const {
    return QFontMetricsF(captionFont(painter_.font(), isBold)).horizontalAdvance(text);
}

void TextLine::write(const QString& text, const QColor& colour, bool isBold) {
    makeRoom(widthOf(text, isBold));
    if (text.isEmpty() || room() <= 0)
        return;
    painter_.setFont(captionFont(painter_.font(), isBold));
    painter_.setPen(colour);
    const QFontMetricsF metrics(painter_.font());
    const double width = metrics.horizontalAdvance(text);
    painter_.drawText(QPointF(rest_.left(), qRound(rest_.center().y() + metrics.capHeight() / 2)),
                      width <= room() ? text : metrics.elidedText(text, Qt::ElideRight, room()));
    skip(width + gap);
}

QRectF TextLine::take(double width, double height) {
    const QRectF box(qRound(rest_.left()), qRound(rest_.center().y() - height / 2), width, height);
    skip(width + gap);
    return box.right() <= rest_.right() ? box : QRectF();
}

void TextLine::swatch(const QColor& colour, const QColor& lines) {
    constexpr double withItsName = 140;
    makeRoom(withItsName);
    const QRectF box = take(12, 12);
    painter_.fillRect(box, colour);
    if (!lines.isValid() || box.isEmpty())
        return;
    painter_.setPen(QPen(lines, 1, Qt::SolidLine, Qt::FlatCap));
    const QPointF across(box.width() / 2, 0);
    const QPointF down(0, box.height() / 2);
    painter_.drawLine(box.bottomLeft(), box.topRight());
    painter_.drawLine(box.topLeft() + down, box.topLeft() + across);
    painter_.drawLine(box.bottomRight() - across, box.bottomRight() - down);
}

} // namespace stainscope
