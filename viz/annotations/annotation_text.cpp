#include "viz/annotations/annotation_text.h"

#include <QLocale>
#include <QObject>

#include <algorithm>
#include <cmath>

namespace stainscope {
namespace {

/// At least three digits of it, and never an exponent.
QString numberText(double value) {
    const int wholeDigits = value > 0 ? static_cast<int>(std::floor(std::log10(value))) + 1 : 3;
    return QLocale().toString(value, 'f', std::clamp(3 - wholeDigits, 0, 8));
}

} // namespace

QString kindText(const Roi& roi) {
    switch (roi.kind) {
    case Roi::Kind::Rectangle:
        return QObject::tr("Rectangle");
    case Roi::Kind::Ellipse:
        return QObject::tr("Ellipse");
    case Roi::Kind::Points:
        return roi.vertexCount() == 1 ? QObject::tr("Point") : QObject::tr("Points");
    case Roi::Kind::Line:
        return roi.vertexCount() == 2 ? QObject::tr("Ruler") : QObject::tr("Polyline");
    case Roi::Kind::Polygon:
        break;
    }
    return QObject::tr("Polygon");
}

QString sizeText(const Roi& roi, std::optional<double> mpp) {
    if (roi.kind == Roi::Kind::Points)
        return roi.vertexCount() == 1 ? QObject::tr("1 point")
                                      : QObject::tr("%L1 points").arg(roi.vertexCount());
    const RoiSize size = sizeOf(roi, mpp);
    if (!roi.hasArea())
        return lengthText(size);
    if (size.isInPixels)
        return QObject::tr("%1 px²").arg(numberText(size.area));
    // Cells would be lost in zeros.
    constexpr double smallestInMm = 0.001;
    return size.area < smallestInMm ? QObject::tr("%1 µm²").arg(numberText(size.area * 1e6))
                                    : QObject::tr("%1 mm²").arg(numberText(size.area));
}

QString lengthText(const RoiSize& size) {
    return (size.isInPixels ? QObject::tr("%1 px") : QObject::tr("%1 µm"))
        .arg(numberText(size.length));
}

} // namespace stainscope
