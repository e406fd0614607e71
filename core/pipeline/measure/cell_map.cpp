#include "core/pipeline/measure/cell_map.h"

#include "core/base/error.h"
#include "core/slide/image_mat.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace stainscope {
namespace {

using Contour = std::vector<cv::Point>;

constexpr double squareMicrons = 8;
constexpr double squaresPerSquareMm = 1e6 / (squareMicrons * squareMicrons);
/// A double-width glass slide, 75 × 50 mm.
constexpr double largestSquareMm = 3750;

/// Acini have several thousand nuclei a mm², and muscle, fat and scar a few hundred.
constexpr double glandDensity = 1200;
/// Septa, ducts and patches of fat up to this wide are part of the gland.
constexpr double widestSeptumMicrons = 160;
constexpr double smallestGlandSquareMm = 0.03;
constexpr double smallestHoleSquareMm = 0.25;

/// Lymphocytes about 11 µm apart.
constexpr double aggregateDensity = 8000;
constexpr double aggregateSigmaMicrons = 16;
/// Too small for 50 lymphocytes, however they are packed.
constexpr double smallestAggregateSquareMm = 0.0012;
/// Of the narrower aggregate's width. A wider neck makes the two one.
constexpr float widestNeck = 0.7F;
/// The lobes of a ragged edge are thinner than this, and are never an aggregate of their own.
constexpr float leastRadiusSquares = 32 / squareMicrons;

cv::Mat disc(double microns) {
    const int side = static_cast<int>(microns / squareMicrons) | 1;
    return cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side});
}

double squareMmWithin(const Contour& contour) {
    return cv::contourArea(contour) / squaresPerSquareMm;
}

/// Numbers the lobes of a blob from 1, by flooding it from its deepest points outwards. The blob
/// does not touch the image's edge.
cv::Mat1i lobesOf(const cv::Mat1b& blob) {
    cv::Mat1f depth;
    cv::distanceTransform(blob, depth, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    std::vector<cv::Point> points;
    cv::findNonZero(blob, points);
    std::ranges::stable_sort(points, std::greater(), [&](cv::Point point) { return depth(point); });

    // By lobe. Deeper lobes have lower numbers, and take in the others.
    std::vector<int> takenInto{0};
    std::vector<float> radius{0};
    const auto rootOf = [&](int lobe) {
        while (takenInto[lobe] != lobe)
            lobe = takenInto[lobe] = takenInto[takenInto[lobe]];
        return lobe;
    };
    cv::Mat1i lobes(blob.size(), 0);
    for (const cv::Point point : points) {
        int& own = lobes(point);
        float steepest = 0;
        for (int step = 0; step < 9; ++step) {
            const cv::Point next = point + cv::Point(step % 3 - 1, step / 3 - 1);
            if (next == point || lobes(next) == 0)
                continue;
            const int other = rootOf(lobes(next));
            const auto [deeper, shallower] = std::minmax({own == 0 ? other : rootOf(own), other});
            if (depth(point) > widestNeck * radius[shallower] ||
                radius[shallower] < leastRadiusSquares)
                takenInto[shallower] = deeper;
            if (depth(next) > steepest) {
                steepest = depth(next);
                own = other;
            }
        }
        if (own == 0) {
            own = static_cast<int>(takenInto.size());
            takenInto.push_back(own);
            radius.push_back(depth(point));
        }
    }
    for (const cv::Point point : points)
        lobes(point) = rootOf(lobes(point));
    return lobes;
}

/// Clears a line between lobes, so that each gets an outline of its own.
void cutAtNecks(cv::Mat1b& blob) {
    const cv::Mat1i lobes = lobesOf(blob);
    cv::Mat1f highestNear;
    cv::Mat1f own;
    lobes.convertTo(own, CV_32F);
    cv::dilate(own, highestNear, cv::Mat());
    blob.setTo(0, highestNear > own);
}

} // namespace

CellMap::CellMap(const SlideRect& area, double mpp)
    : origin_{area.x, area.y}, side_(squareMicrons / mpp) {
    if (const double squareMm = area.width * area.height * mpp * mpp / 1e6;
        squareMm > largestSquareMm)
        throw Error("At {:.3g} µm/px the slide would cover {:.0f} mm². Foci are looked for on up "
                    "to {:.0f} mm².",
                    mpp, squareMm, largestSquareMm);
    counts_ = cv::Mat1b::zeros(cvCeil(area.height / side_), cvCeil(area.width / side_));
}

void CellMap::add(SlidePoint centre) {
    const auto [x, y] = (centre - origin_) * (1 / side_);
    uchar& count = counts_(std::clamp(cvFloor(y), 0, counts_.rows - 1),
                           std::clamp(cvFloor(x), 0, counts_.cols - 1));
    count = cv::saturate_cast<uchar>(count + 1);
}

cv::Mat1b CellMap::denserThan(double perSquareMm, double sigmaMicrons) const {
    constexpr double unitsACell = 4096;
    cv::Mat1w density;
    counts_.convertTo(density, CV_16U, unitsACell);
    cv::GaussianBlur(density, density, {}, sigmaMicrons / squareMicrons);
    return density > unitsACell * perSquareMm / squaresPerSquareMm;
}

Roi::Vertices CellMap::onSlide(const Contour& contour, double toleranceSquares) const {
    Contour corners;
    cv::approxPolyDP(contour, corners, toleranceSquares, true);
    Roi::Vertices vertices;
    for (const auto [x, y] : corners)
        vertices.push_back(origin_ + SlidePoint{x + 0.5, y + 0.5} * side_);
    return vertices;
}

std::vector<Roi> CellMap::glands(const TissueMask& tissue) const {
    cv::Mat1b gland;
    cv::resize(asMat(tissue.ground) == std::to_underlying(Ground::Tissue), gland, counts_.size());
    gland = (gland > 127) & denserThan(glandDensity, 40);
    // With a margin, or the closing would fill the glass between the gland and the slide's edge.
    const cv::Mat septum = disc(widestSeptumMicrons);
    const int margin = septum.rows;
    cv::copyMakeBorder(gland, gland, margin, margin, margin, margin, cv::BORDER_CONSTANT, 0);
    cv::morphologyEx(gland, gland, cv::MORPH_CLOSE, septum);

    std::vector<Contour> contours;
    std::vector<cv::Vec4i> links;
    cv::findContours(gland, contours, links, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE,
                     {-margin, -margin});
    constexpr int next = 0;
    constexpr int firstHole = 2;
    constexpr int around = 3;
    constexpr double tolerance = 1.5;
    std::vector<Roi> glands;
    for (std::size_t index = 0; index < contours.size(); ++index) {
        if (links[index][around] >= 0 || squareMmWithin(contours[index]) < smallestGlandSquareMm)
            continue;
        Roi& roi =
            glands.emplace_back(Roi::of(Roi::Kind::Polygon, onSlide(contours[index], tolerance)));
        for (int hole = links[index][firstHole]; hole >= 0; hole = links[hole][next])
            if (squareMmWithin(contours[hole]) >= smallestHoleSquareMm)
                roi.parts.front().holes.push_back(onSlide(contours[hole], tolerance));
    }
    return glands;
}

std::vector<Roi> CellMap::aggregates() const {
    cv::Mat1b packed = denserThan(aggregateDensity, aggregateSigmaMicrons);
    // Outlines run through the middles of squares, and would cut off the outermost cells.
    cv::dilate(packed, packed, disc(3 * squareMicrons));
    std::vector<Contour> blobs;
    cv::findContours(packed, blobs, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);

    std::vector<Roi> aggregates;
    for (int index = 0; index < std::ssize(blobs); ++index) {
        if (squareMmWithin(blobs[index]) < smallestAggregateSquareMm)
            continue;
        // Filled, so that a duct or a germinal centre is part of the focus around it.
        const cv::Rect box = cv::boundingRect(blobs[index]) - cv::Point(1, 1) + cv::Size(2, 2);
        cv::Mat1b blob(box.size(), 0);
        cv::fillPoly(blob, std::vector{blobs[index]}, 255, cv::LINE_8, 0, -box.tl());
        cutAtNecks(blob);
        std::vector<Contour> lobes;
        cv::findContours(blob, lobes, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE, box.tl());
        for (const Contour& lobe : lobes)
            if (squareMmWithin(lobe) >= smallestAggregateSquareMm)
                aggregates.push_back(Roi::of(Roi::Kind::Polygon, onSlide(lobe, 0.95)));
    }
    // Contours come from the bottom up.
    std::ranges::reverse(aggregates);
    return aggregates;
}

} // namespace stainscope
