#include "viz/figures/plain_text.h"

#include <QPainter>
#include <QTextLayout>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

constexpr int smallestPixelSize = 5;

QSizeF layOut(QTextLayout& layout, const PlainText& text, double width, QTextOption option) {
    option.setUseDesignMetrics(true);
    layout.setFont(text.font());
    layout.setTextOption(option);
    layout.setText(QString(text.text).replace('\n', QChar::LineSeparator));

    QSizeF size(0, 0);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        line.setPosition({0, size.height()});
        size = {std::max(size.width(), std::ceil(line.naturalTextWidth())),
                size.height() + line.height()};
    }
    layout.endLayout();
    return size;
}

} // namespace

QFont PlainText::font() const {
    QFont font;
    font.setPixelSize(pixelSize);
    font.setBold(bold);
    // Unhinted text has the same proportions at every resolution.
    font.setHintingPreference(QFont::PreferNoHinting);
    // With ligatures, "diffuse" cannot be searched for in a PDF.
    font.setFeature("liga", 0);
    return font;
}

QStringList PlainText::lines(double width) const {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QStringList all;
    for (const QString& paragraph : text.split('\n')) {
        QTextLayout layout;
        layOut(layout, {paragraph.simplified(), pixelSize, bold}, width, option);
        // By itself, a line that starts with a Latin word would be read from the left.
        const QString direction = paragraph.isRightToLeft() ? "\u200f" : "";
        for (int i = 0; i < layout.lineCount(); ++i) {
            const QTextLine line = layout.lineAt(i);
            all << direction + layout.text().mid(line.textStart(), line.textLength()).trimmed();
        }
    }
    return all;
}

QSizeF PlainText::size(double width) const {
    if (text.isEmpty())
        return {0, 0};
    QTextLayout layout;
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    return layOut(layout, *this, width, option);
}

double PlainText::widestWord() const {
    QTextLayout layout;
    return layOut(layout, *this, 1, QTextOption()).width();
}

void PlainText::paint(QPainter& painter, const QRectF& area, Qt::Alignment alignment) const {
    QTextOption option(alignment & Qt::AlignHorizontal_Mask);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QTextLayout layout;
    PlainText fitted = *this;
    double spare = 0;
    do {
        spare = area.height() - layOut(layout, fitted, area.width(), option).height();
    } while (spare < -0.5 && --fitted.pixelSize >= smallestPixelSize);

    const double above = alignment.testFlag(Qt::AlignBottom)    ? spare
                         : alignment.testFlag(Qt::AlignVCenter) ? spare / 2
                                                                : 0;
    layout.draw(&painter, area.topLeft() + QPointF(0, above));
}

void PlainText::paintUpwards(QPainter& painter, const QRectF& area, Qt::Alignment alignment) const {
    painter.save();
    painter.translate(area.bottomLeft());
    painter.rotate(-90);
    paint(painter, QRectF({}, area.size().transposed()), alignment);
    painter.restore();
}

} // namespace stainscope
