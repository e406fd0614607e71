#pragma once

#include <QColor>
#include <QRectF>
#include <QString>

#include <vector>

class QPainter;

namespace stainscope {

struct KeyEntry {
    QString text;
    /// Of its swatch, if it has one.
    QColor colour = {};
};

/// One line on a ground of its own, at the left of `row`. Entries without room are left out.
void paintPaneKey(QPainter& painter, const QRectF& row, const std::vector<KeyEntry>& entries);

} // namespace stainscope
