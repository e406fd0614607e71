#include "core/align/picture.h"

#include "core/slide/image_mat.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>

namespace stainscope::align {

namespace {

constexpr int maskSide = 256;

cv::Matx23d pixelMap(const Frame& from, const Pose& pose, const Frame& to) {
    const Pose map = from.toGlass().then(pose).then(to.toGlass().inverse());
    return {map.xx, map.xy, map.dx, map.yx, map.yy, map.dy};
}

template <class Value>
cv::Mat_<Value> resampled(const Raster<Value>& raster, const Frame& frame, const Pose& pose = {},
                          int border = cv::BORDER_CONSTANT) {
    cv::Mat_<Value> result;
    cv::warpAffine(raster.values, result, pixelMap(frame, pose, raster.frame), frame.size,
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, border);
    return result;
}

CaseRect areaOf(const cv::Rect& pixels, const Frame& frame) {
    const CasePoint corner = frame.at(pixels.x - 0.5, pixels.y - 0.5);
    return {corner.x, corner.y, pixels.width * frame.step, pixels.height * frame.step};
}

CaseRect withMargin(const CaseRect& box) {
    const double margin = 0.08 * std::sqrt(box.width * box.height);
    return {box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
}

/// The share of each pixel of `frame` that the mask gives one of `kinds`.
cv::Mat1b coverage(const Section& section, std::initializer_list<Ground> kinds,
                   const Frame& frame) {
    cv::Mat1b table(1, 256, uchar{0});
    for (const Ground kind : kinds)
        table(static_cast<int>(kind)) = 255;
    cv::Mat1b chosen;
    cv::LUT(asMat(section.tissue.ground), table, chosen);
    const SlideRect& area = section.tissue.area;
    const Frame own = Frame::over(inMicrons(area, section.mpp), frame.step);
    cv::resize(chosen, chosen, own.size, 0, 0, cv::INTER_AREA);
    return resampled(Raster<uchar>{own, chosen}, frame);
}

Frame maskFrame(const CaseRect& area) {
    return Frame::over(area, std::max(area.width, area.height) / maskSide);
}

/// Without specks, which would widen the box and so coarsen everything.
Raster<uchar> solidTissue(const Section& section, const Frame& frame) {
    cv::Mat1b solid = coverage(section, {Ground::Tissue, Ground::Blurred}, frame) > 64;
    cv::morphologyEx(solid, solid, cv::MORPH_CLOSE, cv::Mat1b::ones(3, 3));
    cv::Mat1i labels;
    cv::Mat1i statistics;
    cv::Mat centres;
    cv::connectedComponentsWithStats(solid, labels, statistics, centres);
    const int speck = cv::countNonZero(solid) / 500;
    std::ranges::transform(labels, solid.begin(), [&](int label) {
        return label > 0 && statistics(label, cv::CC_STAT_AREA) > speck ? 255 : 0;
    });
    return {frame, solid};
}

/// Cells do not carry over from one section to the next, so little is gained below 4 µm a pixel.
double readingStep(const Section& section, const CaseRect& box) {
    const double side = std::sqrt(box.width * box.height);
    const double wanted = section.mppIsGuess ? 0 : 4;
    return std::max(section.mpp, std::clamp(wanted, side / 1400, side / 256));
}

int quantile(const cv::Mat1b& grey, const cv::Mat1b& where, double share) {
    std::array<int, 256> counts{};
    for (int row = 0; row < grey.rows; ++row)
        for (int column = 0; column < grey.cols; ++column)
            counts[grey(row, column)] += where(row, column) != 0;
    double left = share * cv::countNonZero(where);
    int value = 0;
    while (value < 255 && (left -= counts[value]) > 0)
        ++value;
    return value;
}

/// 0 on glass and ½ on typical tissue. It saturates, so that strong DAB and a pale counterstain
/// both read as tissue.
cv::Mat1f densityOf(cv::Mat1b grey, const cv::Mat1b& tissue, const cv::Mat1b& known) {
    const bool isFluorescent =
        quantile(grey, known & ~tissue, 0.5) < std::min(64, quantile(grey, known & tissue, 0.5));
    if (isFluorescent && cv::countNonZero(known & ~tissue) > 0)
        grey = 255 - grey;
    const double glass = quantile(grey, known, 0.97);
    const auto absorbance = [&](int value) {
        return std::max(0.0, std::log((glass + 1) / (value + 1)));
    };
    const double typical = std::max(0.03, absorbance(quantile(grey, known & tissue, 0.4)));
    cv::Mat1f table(1, 256);
    for (int value = 0; value < 256; ++value)
        table(value) = static_cast<float>(absorbance(value) / (absorbance(value) + typical));
    cv::Mat1f density;
    cv::LUT(grey, table, density);
    return density;
}

cv::Mat1b readGrey(const Section& section, const Frame& frame) {
    const CaseRect area = frame.area();
    const double mpp = section.mpp;
    const QImage image =
        readRgb(section.slide, {area.x / mpp, area.y / mpp, area.width / mpp, area.height / mpp},
                {frame.size.width, frame.size.height});
    cv::Mat1b grey;
    cv::cvtColor(asMat(image), grey, cv::COLOR_RGB2GRAY);
    return grey;
}

Picture pictureOf(Raster<cv::Vec2f> finest, const Raster<uchar>& tissue) {
    Picture picture{{std::move(finest)},
                    tissue,
                    withMargin(areaOf(cv::boundingRect(tissue.values), tissue.frame)),
                    cv::countNonZero(tissue.values) * tissue.frame.step * tissue.frame.step};
    while (std::min(picture.pyramid.back().values.rows, picture.pyramid.back().values.cols) > 16) {
        const Raster<cv::Vec2f>& finer = picture.pyramid.back();
        cv::Mat2f coarser;
        cv::pyrDown(finer.values, coarser);
        picture.pyramid.push_back(
            {{finer.frame.origin, finer.frame.step * 2, coarser.size()}, coarser});
    }
    return picture;
}

cv::Mat2f sample(const Picture& picture, const Frame& frame, const Warp& warp) {
    const double step = frame.step * warp.pose.scale();
    const Raster<cv::Vec2f>* level = &picture.pyramid.front();
    while (level != &picture.pyramid.back() && level->frame.step * 2 < step * 1.1)
        ++level;
    if (warp.displacement.values.empty())
        return resampled(*level, frame, warp.pose);

    cv::Mat2f places =
        resampled(Raster<cv::Vec2f>{warp.displacement.frame, warp.displacement.values / frame.step},
                  frame, {}, cv::BORDER_REPLICATE);
    for (int row = 0; row < places.rows; ++row)
        for (int column = 0; column < places.cols; ++column)
            places(row, column) += cv::Vec2f(static_cast<float>(column), static_cast<float>(row));
    cv::transform(places, places, pixelMap(frame, warp.pose, level->frame));
    cv::Mat2f result;
    cv::remap(level->values, result, places, cv::noArray(), cv::INTER_LINEAR);
    return result;
}

} // namespace

double Picture::size() const {
    return std::max(std::sqrt(area), std::max(box.width, box.height) / 3.5);
}

bool Picture::isTissue(CasePoint point) const {
    return tissue.frame.area().contains(point) && tissue.at(point) > 127;
}

Picture readPicture(const Section& section) {
    if (section.tissue.ground.isNull())
        return {};
    const Raster<uchar> overview =
        solidTissue(section, maskFrame(inMicrons(section.tissue.area, section.mpp)));
    if (cv::countNonZero(overview.values) == 0)
        return {};
    const CaseRect box = withMargin(areaOf(cv::boundingRect(overview.values), overview.frame));
    const Frame frame = Frame::over(box, readingStep(section, box));

    const cv::Mat1b grey = readGrey(section, frame);
    // Ink, damage and what lies beyond the scan are unknown: their edges must not be matched.
    cv::Mat1b known = coverage(section, {Ground::Glass, Ground::Tissue, Ground::Blurred}, frame);
    cv::erode(known > 250, known, cv::Mat());
    const cv::Mat1f density =
        densityOf(grey, coverage(section, {Ground::Tissue}, frame) > 127, known);
    const Raster<uchar> tissue = solidTissue(section, maskFrame(box));
    // So are marks on the glass, which may well be alike on all the slides of a batch.
    const Raster<uchar> openGlass{tissue.frame, distanceTo(tissue.values) > 4};
    cv::Mat1b marks =
        (resampled(openGlass, frame, {}, cv::BORDER_REPLICATE) > 127) & (density > 0.2);
    cv::dilate(marks, marks, cv::Mat());
    known.setTo(0, marks);
    cv::Mat1f weight;
    known.convertTo(weight, CV_32F, 1.0 / 255);
    cv::Mat2f weighted;
    cv::merge(std::array<cv::Mat, 2>{density.mul(weight), weight}, weighted);
    return pictureOf({frame, weighted}, tissue);
}

cv::Mat1f distanceTo(const cv::Mat1b& mask) {
    cv::Mat1f distance;
    cv::distanceTransform(mask == 0, distance, cv::DIST_L2, cv::DIST_MASK_5);
    return cv::min(distance, mask.rows + mask.cols);
}

Picture partOf(const Picture& whole, const cv::Mat1b& chosen) {
    if (cv::countNonZero(chosen) == 0)
        return {};
    const Frame& coarse = whole.tissue.frame;
    const Raster<uchar> territory{coarse,
                                  distanceTo(chosen) < distanceTo(whole.tissue.values & ~chosen)};
    const Raster<cv::Vec2f>& finest = whole.pyramid.front();
    cv::Mat2f values = finest.values.clone();
    values.setTo(0, resampled(territory, finest.frame, {}, cv::BORDER_REPLICATE) < 255);
    return pictureOf({finest.frame, values}, {coarse, chosen});
}

cv::Mat1f textureOf(const Picture& picture, const Frame& frame, const Warp& warp) {
    const cv::Mat2f weighted = sample(picture, frame, warp);
    cv::Mat2f close;
    cv::Mat2f around;
    cv::GaussianBlur(weighted, close, {5, 5}, 0.9);
    cv::GaussianBlur(weighted, around, {15, 15}, 3);
    cv::Mat1f detail(frame.size);
    for (int row = 0; row < detail.rows; ++row)
        for (int column = 0; column < detail.cols; ++column) {
            const cv::Vec2f& fine = close(row, column);
            const cv::Vec2f& coarse = around(row, column);
            detail(row, column) = fine[0] - fine[1] * coarse[0] / (coarse[1] + 1e-6F);
        }

    cv::Mat1f contrast;
    cv::GaussianBlur(detail.mul(detail), contrast, {15, 15}, 4);
    // The floor keeps the noise of bare glass from being raised to the level of tissue.
    constexpr double faintest = 0.012;
    cv::sqrt(contrast + faintest * faintest, contrast);
    return detail / contrast;
}

} // namespace stainscope::align
