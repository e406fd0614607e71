#pragma once

#include <QPointF>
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
    /// The same laid out again, with text of the same size, as near to `width` as it can be. Empty
    /// if it has one layout only.
    std::function<Figure(double width)> atWidth = {};
    /// Charts need the application's thread, and tissue is too slow for it.
    bool paintsOnAnyThread = false;
};

/// Paints `figure` now, on this thread, and plays that back on any, at any resolution.
Figure recorded(const Figure& figure);

Figure scaled(Figure figure, double factor);

/// Laid out for `width` if it can be.
Figure laidOut(const Figure& figure, double width);
/// And then shrunk if it is still too wide.
Figure fitted(const Figure& figure, double width);

struct PlacedFigure {
    QPointF corner;
    Figure figure;
};

/// If one part paints on any thread, so does the whole.
Figure composed(QSizeF size, std::vector<PlacedFigure> parts);

/// Row by row. Each column is as wide, and each row as high, as its largest panel.
Figure figureGrid(std::vector<Figure> panels, int columns);

/// With a margin, a title above and a note below. Both are plain text, and may be empty.
Figure captioned(Figure figure, const QString& title, const QString& note);

} // namespace stainscope
