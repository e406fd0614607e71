#include "core/tissue/overview.h"

#include "core/base/error.h"
#include "core/slide/image_mat.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace stainscope::tissue {
namespace {

constexpr double wantedMpp = 6;
constexpr double leastSide = 256;
constexpr double wantedPixels = 2e6;
constexpr int blockSide = 256;

double downsampleFor(const SlideInfo& info, double mpp) {
    const SlideRect& area = info.bounds;
    const double wanted =
        std::max({1.0, std::min(wantedMpp / mpp, std::max(area.width, area.height) / leastSide),
                  std::sqrt(area.width * area.height / wantedPixels)});
    // A stored level, or a whole multiple of one, is by far the quickest to read.
    double stored = 1;
    for (const SlideLevel& level : info.levels)
        if (level.downsample <= wanted * 1.6)
            stored = level.downsample;
    return stored * std::max(1.0, std::round(wanted / stored));
}

/// Reads `part`, from finer levels where the usual one is damaged, and narrows damage down.
void readPart(const Slide& slide, Overview& overview, const cv::Rect& part,
              const Progress& progress) {
    progress.throwIfCancelled();
    const SlideRect area = overview.onSlide(part);
    for (const int oversampling : {1, 8})
        try {
            const QImage image =
                readRgb(slide, area, QSize(part.width, part.height) * oversampling);
            cv::resize(asMat(image), overview.rgb(part), part.size(), 0, 0, cv::INTER_AREA);
            return;
        } catch (const Error&) {
            if (slide.info().levels.size() == 1)
                break;
        }

    constexpr int smallestPart = 16;
    if (std::max(part.width, part.height) <= smallestPart) {
        overview.damaged(part) = 255;
        return;
    }
    const cv::Size half((part.width + 1) / 2, (part.height + 1) / 2);
    for (const int y : {0, half.height})
        for (const int x : {0, half.width})
            if (const cv::Rect quarter = cv::Rect(part.tl() + cv::Point(x, y), half) & part;
                !quarter.empty())
                readPart(slide, overview, quarter, progress);
}

cv::Mat element(int shape, double pixels) {
    const int side = 2 * static_cast<int>(std::clamp(pixels / 2, 1.0, 25.0)) + 1;
    return cv::getStructuringElement(shape, {side, side});
}

} // namespace

cv::Mat Overview::square(double microns) const {
    return element(cv::MORPH_RECT, microns / mpp);
}

cv::Mat Overview::disc(double microns) const {
    return element(cv::MORPH_ELLIPSE, microns / mpp);
}

Overview readOverview(const Slide& slide, double mpp, const Progress& progress) {
    const SlideRect& bounds = slide.info().bounds;
    const double downsample = downsampleFor(slide.info(), mpp);
    const cv::Size size(std::max(1, cvFloor(bounds.width / downsample)),
                        std::max(1, cvFloor(bounds.height / downsample)));
    Overview overview{cv::Mat3b(size, cv::Vec3b::all(255)), cv::Mat1b::zeros(size), bounds,
                      downsample * mpp};
    for (int y = 0; y < size.height; y += blockSide) {
        progress.report(static_cast<double>(y) / size.height);
        for (int x = 0; x < size.width; x += blockSide)
            readPart(slide, overview, cv::Rect(x, y, blockSide, blockSide) & cv::Rect({}, size),
                     progress);
    }
    return overview;
}

Overview readThumbnail(const Slide& slide) {
    // At so fine a scale every slide is small, and gets the least side.
    return readOverview(slide, 1e-6, {});
}

} // namespace stainscope::tissue
