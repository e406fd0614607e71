#pragma once

#include <QColor>
#include <QFont>
#include <QRectF>
#include <QString>

class QPainter;

namespace stainscope {

/// `base` at the size of captions and legends, which is the same on every device.
QFont captionFont(QFont base, bool isBold = false);

/// Fills one line from the left with plain text and swatches, cutting short what does not fit. An
/// area with room for several rows takes that on the next.
class TextLine {
public:
    static constexpr double rowHeight = 20;

    TextLine(QPainter& painter, const QRectF& area);

    /// Starts a new row, if there is one, unless `width` fits on this.
    void makeRoom(double width);

    void write(const QString& text, const QColor& colour, bool isBold = false);
    /// The room for something `width` by `height`. Empty if the line is full.
    QRectF take(double width, double height);
    /// A small square, hatched if `lines` is valid.
    void swatch(const QColor& colour, const QColor& lines = {});
    void skip(double width) { rest_.setLeft(rest_.left() + width); }

    [[nodiscard]] double widthOf(const QString& text, bool isBold = false) const;
    [[nodiscard]] double room() const { return rest_.width(); }

private:
    QPainter& painter_;
    QRectF area_;
    QRectF rest_;
};

} // namespace stainscope
