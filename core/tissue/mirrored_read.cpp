#include "core/tissue/mirrored_read.h"

#include "core/base/error.h"
#include "core/slide/image_mat.h"

namespace stainscope::tissue {
namespace {

constexpr int smallestPiece = 64;

/// Reads `part` into `pixels`, by quarters where it is damaged.
void readInto(const Slide& slide, double downsample, const cv::Rect& part, const cv::Mat& pixels,
              std::vector<SlideRect>& unread) {
    const SlideRect area{part.x * downsample, part.y * downsample, part.width * downsample,
                         part.height * downsample};
    try {
        return asMat(readRgb(slide, area, {part.width, part.height})).copyTo(pixels);
    } catch (const Error&) {
        if (std::max(part.width, part.height) <= smallestPiece) {
            cv::Mat(pixels).setTo(cv::Scalar::all(255));
            return unread.push_back(area);
        }
    }
    const cv::Size half((part.width + 1) / 2, (part.height + 1) / 2);
    for (const int y : {0, half.height})
        for (const int x : {0, half.width})
            if (const cv::Rect quarter = cv::Rect({x, y}, half) & cv::Rect({}, part.size());
                !quarter.empty())
                readInto(slide, downsample, quarter + part.tl(), pixels(quarter), unread);
}

} // namespace

MirroredRead readMirrored(const Slide& slide, double downsample, const cv::Rect& area) {
    const auto [x, y, width, height] = slide.info().bounds;
    const auto pixel = [&](double place) { return cvRound(place / downsample); };
    const cv::Rect scanned(cv::Point(pixel(x), pixel(y)),
                           cv::Point(pixel(x + width), pixel(y + height)));
    const cv::Rect inside = area & scanned;
    MirroredRead result{.rgb = cv::Mat3b(area.size())};
    if (inside.empty()) {
        result.rgb = cv::Vec3b::all(255);
        return result;
    }
    const cv::Rect place = inside - area.tl();
    readInto(slide, downsample, inside, result.rgb(place), result.unread);
    if (inside != area)
        cv::copyMakeBorder(result.rgb(place).clone(), result.rgb, place.y,
                           area.height - place.br().y, place.x, area.width - place.br().x,
                           cv::BORDER_REFLECT);
    return result;
}

} // namespace stainscope::tissue
