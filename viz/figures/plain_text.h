#pragma once

#include <QFont>
#include <QRectF>
#include <QStringList>

class QPainter;

namespace stainscope {

/// Text for charts and figures. It wraps, and is never elided or read as HTML.
struct PlainText {
    static constexpr double anyWidth = 1e5;

    QString text;
    int pixelSize = 12;
    bool bold = false;

    [[nodiscard]] QFont font() const;
    /// As it wraps at `width`, for text that may run over several pages.
    [[nodiscard]] QStringList lines(double width) const;

    /// Nothing for empty text.
    [[nodiscard]] QSizeF size(double width = anyWidth) const;
    /// The width below which it has to break within a word.
    [[nodiscard]] double widestWord() const;

    /// In the painter's pen. Text that wrapping cannot fit into `area` is set smaller.
    void paint(QPainter& painter, const QRectF& area, Qt::Alignment alignment) const;
    /// Turned to read upwards. The alignment is the text's own, so its right is the area's top.
    void paintUpwards(QPainter& painter, const QRectF& area, Qt::Alignment alignment) const;
};

} // namespace stainscope
