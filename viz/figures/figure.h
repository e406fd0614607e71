#pragma once

#include <QSizeF>
#include <QString>

#include <functional>
#include <vector>

class QPainter;

namespace stainscope {

/// A figure is measured in the points of a screen, whatever it is saved as.
constexpr double figurePointsPerInch = 96;

/// A picture that can be painted at any resolution.
struct Figure {
    QSizeF size;
    /// Paints from (0, 0) to `size`, on white.
    std::function<void(QPainter&)> paint;
};

/// Row by row. Each column is as wide, and each row as high, as its largest panel.
Figure figureGrid(std::vector<Figure> panels, int columns);

/// With a margin, a title above and a note below. Both are plain text, and may be empty.
Figure captioned(Figure figure, const QString& title, const QString& note);

} // namespace stainscope
