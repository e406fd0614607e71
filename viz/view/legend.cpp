#include "viz/view/legend.h"

#include "core/tissue/tissue_mask.h"
#include "viz/view/cells.h"
#include "viz/view/text_line.h"

#include <QLocale>
#include <QObject>
#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace stainscope {
namespace {

constexpr double margin = 8;

struct GroundLook {
    Ground ground;
    QString name;
    QColor colour;
    bool isHatched = true;
};

std::vector<GroundLook> groundLooks() {
    return {{Ground::Tissue, QObject::tr("Tissue"), {0, 158, 115}, false},
            {Ground::Ink, QObject::tr("Pen ink"), {213, 94, 0}},
            {Ground::CoverslipEdge, QObject::tr("Coverslip edge"), {0, 114, 178}},
            {Ground::Blurred, QObject::tr("Blurred"), {240, 228, 66}},
            {Ground::Damaged, QObject::tr("Damaged"), {136, 34, 85}},
            {Ground::DrawnOut, QObject::tr("Drawn out"), {120, 120, 120}}};
}

/// With as many digits as it takes to tell the ends of the range apart.
QString rawText(double value, const Heatmap& heatmap) {
    const auto text = [](double number, int digits) {
        return QLocale().toString(number, 'g', digits);
    };
    int digits = 3;
    while (digits < 7 && heatmap.lowest != heatmap.highest &&
           text(heatmap.lowest, digits) == text(heatmap.highest, digits))
        ++digits;
    return text(value, digits);
}

void paintScale(QPainter& painter, const QRectF& bar, const Heatmap& heatmap,
                const HeatmapStyle& style, const ViewColours& colours) {
    if (bar.isEmpty())
        return;
    QImage ramp(256, 1, QImage::Format_RGB32);
    for (int x = 0; x < ramp.width(); ++x) {
        const double value = heatmap.isSigned ? x / 127.5 - 1 : x / 255.;
        ramp.setPixelColor(
            x, 0, std::abs(value) >= style.threshold ? heatmap.colourOf(value) : colours.caption);
    }
    painter.drawImage(bar, ramp);
    painter.setPen(QPen(colours.faintText, 0.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(bar);
}

} // namespace

void paintLegend(QPainter& painter, const QRectF& area, const Heatmap& heatmap,
                 const HeatmapStyle& style, const ViewColours& colours) {
    const QPainterStateGuard guard(&painter);
    TextLine line(painter, area.adjusted(margin, 0, -margin, 0));
    const double barWidth = std::clamp(std::round(area.width() / 7), 50., 160.);
    const double largest = std::max(std::abs(heatmap.lowest), std::abs(heatmap.highest));

    // First, so that it is never the part that a narrow legend cuts off.
    if (heatmap.isFlat) {
        line.write(QObject::tr("Nearly flat: colours exaggerate"), colours.warning, true);
        line.skip(margin);
    }
    line.write(heatmap.title, colours.text, true);
    line.skip(margin);
    line.makeRoom(barWidth + (heatmap.isSigned ? 180 : 100));
    line.write(heatmap.isSigned ? QObject::tr("against %1").arg(rawText(-largest, heatmap))
                                : rawText(heatmap.lowest, heatmap),
               colours.text);
    paintScale(painter, line.take(barWidth, 12), heatmap, style, colours);
    line.write(heatmap.isSigned ? QObject::tr("%1 for").arg(rawText(largest, heatmap))
                                : rawText(heatmap.highest, heatmap),
               colours.text);
    line.skip(2 * margin);

    if (style.threshold > 0) {
        const double lowest = heatmap.lowest + style.threshold * (heatmap.highest - heatmap.lowest);
        line.write(
            heatmap.isSigned
                ? QObject::tr("Clear within ±%1").arg(rawText(style.threshold * largest, heatmap))
                : QObject::tr("Clear below %1").arg(rawText(lowest, heatmap)),
            colours.faintText);
    } else if (heatmap.hasDropped) {
        line.swatch(droppedVeil, droppedLines);
        line.write(QObject::tr("Dropped by pooling"), colours.faintText);
    }
    if (heatmap.isSigned) {
        line.skip(margin);
        line.write(QObject::tr("Raw range %1 to %2")
                       .arg(rawText(heatmap.lowest, heatmap), rawText(heatmap.highest, heatmap)),
                   colours.faintText);
    }
}

Tints tissueMaskTints() {
    Tints tints;
    for (const GroundLook& look : groundLooks()) {
        tints.set(std::to_underlying(look.ground), look.colour, look.isHatched ? 0.55 : 0.25);
        if (look.isHatched)
            tints.hatch(std::to_underlying(look.ground), Qt::black, 0.6);
    }
    return tints;
}

void paintTissueMaskLegend(QPainter& painter, const QRectF& area, const ViewColours& colours) {
    const QPainterStateGuard guard(&painter);
    TextLine line(painter, area.adjusted(margin, 0, -margin, 0));
    for (const GroundLook& look : groundLooks()) {
        line.swatch(look.colour, look.isHatched ? Qt::black : QColor());
        line.write(look.name, colours.text);
        line.skip(margin);
        if (look.ground == Ground::Tissue)
            line.write(QObject::tr("Left out:"), colours.text, true);
    }
}

} // namespace stainscope
