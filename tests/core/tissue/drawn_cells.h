#pragma once

#include "core/tissue/stains.h"
#include "tests/support/drawn_slide.h"

#include <functional>
#include <memory>
#include <vector>

namespace stainscope::test {

/// Optical densities add, so colours multiply.
inline QColor dyed(double haematoxylin, Dye second, double density) {
    const QRgb a = dyeColour(Dye::Haematoxylin, haematoxylin);
    const QRgb b = dyeColour(second, density);
    return {qRed(a) * qRed(b) / 255, qGreen(a) * qGreen(b) / 255, qBlue(a) * qBlue(b) / 255};
}

/// In µm: 20 apart and at odd offsets, from 20 to `side` − 20.
inline std::vector<SlidePoint> cellPlaces(double side) {
    std::vector<SlidePoint> places;
    for (int row = 1; 20 * row < side - 20; ++row)
        for (int column = 1; 20 * column < side - 20; ++column)
            places.push_back({20 * column + 0.37 * (row % 5), 20 * row + 0.41 * (column % 4)});
    return places;
}

/// `drawCell` paints in µm, about the origin.
inline std::shared_ptr<DrawnSlide> slideOfCells(double side, double mpp, QColor ground,
                                                const std::function<void(QPainter&)>& drawCell) {
    const int pixels = static_cast<int>(side / mpp);
    return std::make_shared<DrawnSlide>(
        QSize(pixels, pixels), std::vector{1.0}, [=, places = cellPlaces(side)](QPainter& painter) {
            painter.scale(1 / mpp, 1 / mpp);
            painter.fillRect(QRectF(0, 0, side, side), ground);
            painter.setPen(Qt::NoPen);
            const QTransform microns = painter.transform();
            const QRectF near =
                microns.inverted().mapRect(QRectF(painter.window())).adjusted(-10, -10, 10, 10);
            for (const auto [x, y] : places)
                if (near.contains(x, y)) {
                    painter.setTransform(QTransform(microns).translate(x, y));
                    drawCell(painter);
                }
        });
}

inline void drawDisc(QPainter& painter, double radius, const QColor& colour, QPointF centre = {}) {
    painter.setBrush(colour);
    painter.drawEllipse(centre, radius, radius);
}

/// H&E with a nucleus of radius 3 µm at each of cellPlaces().
inline std::shared_ptr<DrawnSlide> slideOfLymphocytes(double side, double mpp) {
    return slideOfCells(side, mpp, dyed(0.05, Dye::Eosin, 0.2), [](QPainter& painter) {
        drawDisc(painter, 3, dyed(0.8, Dye::Eosin, 0.2));
    });
}

} // namespace stainscope::test
