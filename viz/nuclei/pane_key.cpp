#include "viz/nuclei/pane_key.h"

#include "viz/view/colours.h"
#include "viz/view/text_line.h"

#include <QPainter>
#include <QPainterStateGuard>

#include <span>

namespace stainscope {

void paintPaneKey(QPainter& painter, const QRectF& row, const std::vector<KeyEntry>& entries) {
    constexpr double margin = 6;
    constexpr double swatchWidth = 18;
    const QPainterStateGuard guard(&painter);
    TextLine line(painter, row.adjusted(margin, 0, 0, 0));
    double width = margin;
    std::size_t count = 0;
    for (const auto& [text, colour] : entries) {
        const double more = line.widthOf(text) + margin + (colour.isValid() ? swatchWidth : 0);
        if (count > 0 && width + more > row.width())
            break;
        width += more;
        ++count;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(255, 255, 255, 225));
    painter.drawRoundedRect(QRectF(row.topLeft(), QSizeF(width, row.height())) & row, 3, 3);
    for (const auto& [text, colour] : std::span(entries).first(count)) {
        if (colour.isValid())
            line.swatch(colour);
        line.write(text, ViewColours().text);
    }
}

} // namespace stainscope
