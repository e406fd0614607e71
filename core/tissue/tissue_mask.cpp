#include "core/tissue/tissue_mask.h"

#include <QPainter>
#include <QPolygonF>

#include <algorithm>
#include <cmath>

namespace stainscope {

double TissueMask::tissueShare(const SlideRect& region) const {
    if (ground.isNull() || region.width <= 0 || region.height <= 0)
        return 0;
    const double xScale = ground.width() / area.width;
    const double yScale = ground.height() / area.height;
    const QRectF wanted((region.x - area.x) * xScale, (region.y - area.y) * yScale,
                        region.width * xScale, region.height * yScale);
    const QRectF inside = wanted & QRectF(ground.rect());
    const QRect pixels = inside.toAlignedRect() & ground.rect();
    const auto overlap = [](int pixel, double from, double to) {
        return std::min(pixel + 1.0, to) - std::max<double>(pixel, from);
    };

    double covered = 0;
    for (int y = pixels.top(); y <= pixels.bottom(); ++y) {
        const uchar* row = ground.constScanLine(y);
        double inRow = 0;
        for (int x = pixels.left(); x <= pixels.right(); ++x)
            if (Ground{row[x]} == Ground::Tissue)
                inRow += overlap(x, inside.left(), inside.right());
        covered += inRow * overlap(y, inside.top(), inside.bottom());
    }
    return std::min(1.0, covered / (wanted.width() * wanted.height()));
}

TissueMask withDrawnRegions(TissueMask mask, std::span<const DrawnRegion> regions) {
    if (regions.empty() || mask.ground.isNull())
        return mask;
    // Painted apart, since QPainter treats grey values as colours to convert.
    QImage drawn(mask.ground.size(), QImage::Format_RGB32);
    drawn.fill(Qt::black);
    QPainter painter(&drawn);
    painter.scale(drawn.width() / mask.area.width, drawn.height() / mask.area.height);
    painter.translate(-mask.area.x, -mask.area.y);
    painter.setPen(Qt::NoPen);
    for (const DrawnRegion& region : regions) {
        QPolygonF outline;
        for (const SlidePoint point : region.outline)
            outline.emplace_back(point.x, point.y);
        painter.setBrush(region.isTissue ? Qt::green : Qt::red);
        painter.drawPolygon(outline, Qt::WindingFill);
    }
    painter.end();

    for (int y = 0; y < drawn.height(); ++y) {
        const auto* paint = reinterpret_cast<const QRgb*>(drawn.constScanLine(y));
        auto* row = reinterpret_cast<Ground*>(mask.ground.scanLine(y));
        for (int x = 0; x < drawn.width(); ++x) {
            // No outline makes a damaged tile readable, and glass that is left out stays glass.
            if (qGreen(paint[x]) > 0 && row[x] != Ground::Damaged)
                row[x] = Ground::Tissue;
            else if (qRed(paint[x]) > 0 && row[x] == Ground::Tissue)
                row[x] = Ground::DrawnOut;
        }
    }
    return mask;
}

} // namespace stainscope
