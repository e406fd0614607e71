#include "viz/view/pane_marks.h"

#include "viz/view/shapes.h"
#include "viz/view/text_line.h"

#include <QFontMetricsF>
#include <QLocale>
#include <QObject>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace stainscope {

ScaleBar scaleBarFor(double micronsPerPoint, double maxPoints) {
    const double longest = micronsPerPoint * maxPoints;
    const double power = std::pow(10., std::floor(std::log10(longest)));
    const double microns = power * (longest >= 5 * power ? 5 : longest >= 2 * power ? 2 : 1);
    return {microns / micronsPerPoint,
            microns >= 1000 ? QObject::tr("%1 mm").arg(QLocale().toString(microns / 1000))
                            : QObject::tr("%1 µm").arg(QLocale().toString(microns))};
}

void paintScaleBar(QPainter& painter, const CaseSlide& slide, const PaneGeometry& pane) {
    if (!slide.mpp || pane.frame.width() < 90 || pane.frame.height() < 60)
        return;
    const ScaleBar bar =
        scaleBarFor(*slide.mpp / pane.toScreen.scale(), std::min(pane.frame.width() / 3, 160.));
    painter.setFont(captionFont(painter.font()));
    const double labelWidth = QFontMetricsF(painter.font()).horizontalAdvance(bar.label);
    const QRectF plate(pane.frame.left() + 6, pane.frame.bottom() - 24,
                       bar.points + labelWidth + 18, 18);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(255, 255, 255, 215));
    painter.drawRoundedRect(plate, 3, 3);

    TextLine line(painter, plate.adjusted(6, 0, 0, 0));
    painter.fillRect(line.take(bar.points, 4), Qt::black);
    line.write(bar.label, Qt::black);
}

void paintOutline(QPainter& painter, const QPolygonF& outline, const QColor& colour,
                  Qt::PenStyle style) {
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(0, 0, 0, 190), 3.5, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    painter.drawPolygon(outline);
    painter.setPen(QPen(colour, 1.5, style, Qt::FlatCap, Qt::RoundJoin));
    painter.drawPolygon(outline);
}

void paintSelection(QPainter& painter, const Scene& scene, const PaneGeometry& pane) {
    if (!scene.selectedNode || !scene.patches || *scene.selectedNode >= scene.patches->nodeCount())
        return;
    const auto [slide, patch] = scene.patches->placeOf(*scene.selectedNode);
    const std::vector<CaseSlide>& slides = scene.slides.slides;
    const bool isOwn = slide == pane.slide;
    if (!isOwn && (slide >= slides.size() || !slides[slide].slide || !slides[pane.slide].slide))
        return;
    std::vector<SlidePoint> corners = cornersOf(scene.patches->grids[slide].patch(patch));
    for (SlidePoint& corner : corners)
        corner = samePlace(scene.slides, slide, corner, pane.slide);

    QPolygonF outline = onScreen(corners, pane);
    constexpr double smallest = 10;
    if (const QRectF box = outline.boundingRect(); box.width() < smallest)
        outline =
            QRectF(box.center() - QPointF(smallest, smallest) / 2, QSizeF(smallest, smallest));
    if (outline.boundingRect().intersects(pane.frame))
        paintOutline(painter, outline, Qt::white, isOwn ? Qt::SolidLine : Qt::DashLine);
}

QColor drawnRegionColour(bool isTissue) {
    return isTissue ? QColor(70, 230, 175) : QColor(255, 150, 70);
}

void paintDrawnRegions(QPainter& painter, const CaseSlide& slide, const PaneGeometry& pane) {
    for (const DrawnRegion& region : slide.edits.regions)
        paintOutline(painter, onScreen(region.outline, pane), drawnRegionColour(region.isTissue));
}

} // namespace stainscope
