#include "core/tissue/nucleus_detector.h"

#include "core/base/error.h"
#include "core/slide/image_mat.h"
#include "core/tissue/mirrored_read.h"
#include "core/tissue/nuclei/centres.h"
#include "core/tissue/nuclei/measure_nucleus.h"

#include <cmath>

namespace stainscope {
namespace {

constexpr double wantedMpp = 0.5;

double downsampleFor(const SlideInfo& info, double mpp) {
    if (!isPlausibleMpp(mpp) || mpp > coarsestNucleusMpp)
        throw Error("Cannot find nuclei on {} at {:.3g} µm/px. They show at {} µm/px or finer.",
                    info.path.string(), mpp, coarsestNucleusMpp);
    // A stored level that is nearly right needs no resampling.
    for (const SlideLevel& level : info.levels)
        if (std::abs(level.downsample * mpp / wantedMpp - 1) <= 0.2)
            return level.downsample;
    return wantedMpp / mpp;
}

int evenAbove(double value) {
    return 2 * cvCeil(value / 2);
}

/// With even corners, so that every tile pairs the same pixels.
QRect pixelsOver(const SlideRect& area, double downsample) {
    const int left = -evenAbove(-area.x / downsample);
    const int top = -evenAbove(-area.y / downsample);
    return {left, top, evenAbove((area.x + area.width) / downsample) - left,
            evenAbove((area.y + area.height) / downsample) - top};
}

} // namespace

NucleusDetector::NucleusDetector(const Slide& slide, double mpp, const SlideColours& colours,
                                 int tileSide)
    : slide_(slide), separation_(colours.staining, colours.glass),
      darkNucleus_(colours.darkNucleus), downsample_(downsampleFor(slide.info(), mpp)),
      mpp_(mpp * downsample_), margin_(evenAbove(tissue::nucleusReachMicrons / mpp_)),
      tileSide_(tileSide), scanned_(pixelsOver(slide.info().bounds, downsample_)),
      columns_(std::max(1, cvCeil(1.0 * (scanned_.width() - margin_) / tileSide))),
      rows_(std::max(1, cvCeil(1.0 * (scanned_.height() - margin_) / tileSide))) {}

QRect NucleusDetector::tilePixels(int tile) const {
    // With its margin a tile then starts where the file's tiles do, which saves a third of the
    // decoding.
    const auto start = [&](int index) { return index == 0 ? 0 : index * tileSide_ + margin_; };
    const int column = tile % columns_;
    const int row = tile / columns_;
    const QRect pixels(QPoint(start(column), start(row)),
                       QPoint(start(column + 1) - 1, start(row + 1) - 1));
    return pixels.translated(scanned_.topLeft()) & scanned_;
}

SlideRect NucleusDetector::tileArea(int tile) const {
    const QRect pixels = tilePixels(tile);
    return {pixels.x() * downsample_, pixels.y() * downsample_, pixels.width() * downsample_,
            pixels.height() * downsample_};
}

FoundNuclei NucleusDetector::detect(int tile) const {
    const QRect own = tilePixels(tile);
    const cv::Rect area = toCv(own.adjusted(-margin_, -margin_, margin_, margin_));
    const auto [rgb, unread] = tissue::readMirrored(slide_, downsample_, area);
    const tissue::DyePlanes planes = tissue::separateDyes(rgb, separation_, mpp_);

    FoundNuclei found{.unread = unread};
    for (const cv::Point2d place : tissue::findCentres(planes, darkNucleus_)) {
        const SlidePoint pixel{place.x + 0.5 + area.x, place.y + 0.5 + area.y};
        const SlidePoint centre = pixel * downsample_;
        if (own.contains(cvFloor(pixel.x), cvFloor(pixel.y)) &&
            slide_.info().bounds.contains(centre))
            found.nuclei.emplace_back(tissue::measureNucleus(planes, place)).centre = centre;
    }
    return found;
}

FoundNuclei NucleusDetector::measure(std::span<const SlidePoint> centres) const {
    QRect own;
    for (const auto [x, y] : centres)
        own |= pixelsOver({x, y, 1, 1}, downsample_);
    const cv::Rect area = toCv(own.adjusted(-margin_, -margin_, margin_, margin_));
    const auto [rgb, unread] = tissue::readMirrored(slide_, downsample_, area);
    const tissue::DyePlanes planes = tissue::separateDyes(rgb, separation_, mpp_);

    FoundNuclei found{.unread = unread};
    for (const SlidePoint centre : centres) {
        const cv::Point2d place(centre.x / downsample_ - 0.5 - area.x,
                                centre.y / downsample_ - 0.5 - area.y);
        found.nuclei.emplace_back(tissue::measureNucleus(planes, place)).centre = centre;
    }
    return found;
}

bool liesOnTissue(const TissueMask& mask, SlidePoint point) {
    const QPoint pixel(cvFloor((point.x - mask.area.x) / mask.area.width * mask.ground.width()),
                       cvFloor((point.y - mask.area.y) / mask.area.height * mask.ground.height()));
    return mask.ground.valid(pixel) &&
           Ground{mask.ground.constScanLine(pixel.y())[pixel.x()]} == Ground::Tissue;
}

} // namespace stainscope
