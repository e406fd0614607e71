#pragma once

#include "core/base/geometry.h"

#include <opencv2/core.hpp>

#include <algorithm>

namespace stainscope::align {

/// From micrometres on the reference's glass to micrometres on the moving slide's.
using Pose = Affine<CaseSpace, CaseSpace>;

/// Turns by `radians`, after mirroring if asked, and takes `from` to `to`.
inline Pose similarity(double radians, double scale, bool mirrored, CasePoint from, CasePoint to) {
    const double c = scale * std::cos(radians);
    const double s = scale * std::sin(radians);
    const double flip = mirrored ? -1 : 1;
    Pose pose{c, -s * flip, 0, s, c * flip, 0};
    const CasePoint shift = to - pose(from);
    pose.dx = shift.x;
    pose.dy = shift.y;
    return pose;
}

inline bool isMirrored(const Pose& pose) {
    return pose.determinant() < 0;
}

/// The angle of the similarity() that is nearest to `pose`.
inline double angleOf(const Pose& pose) {
    const double flip = isMirrored(pose) ? -1 : 1;
    return std::atan2(pose.yx - flip * pose.xy, pose.xx + flip * pose.yy);
}

inline CasePoint inMicrons(SlidePoint point, double mpp) {
    return {point.x * mpp, point.y * mpp};
}

inline CaseRect inMicrons(const SlideRect& area, double mpp) {
    return {area.x * mpp, area.y * mpp, area.width * mpp, area.height * mpp};
}

/// Square pixels laid over the glass.
struct Frame {
    /// The centre of the first pixel.
    CasePoint origin;
    double step = 1;
    cv::Size size;

    /// Centred on `area`, and at least 2 pixels a side.
    static Frame over(const CaseRect& area, double step) {
        const cv::Size size(std::max(2, cvCeil(area.width / step)),
                            std::max(2, cvCeil(area.height / step)));
        return {area.centre() - CasePoint{size.width - 1.0, size.height - 1.0} * (step / 2), step,
                size};
    }

    [[nodiscard]] CasePoint at(double column, double row) const {
        return origin + CasePoint{column, row} * step;
    }
    [[nodiscard]] cv::Point2d pixelOf(CasePoint point) const {
        return {(point.x - origin.x) / step, (point.y - origin.y) / step};
    }
    /// The same area in pixels `factor` times as wide.
    [[nodiscard]] Frame scaled(double factor) const {
        const double first = (factor - 1) / 2;
        return {at(first, first),
                step * factor,
                {cvRound(size.width / factor), cvRound(size.height / factor)}};
    }
    [[nodiscard]] Frame padded(int pixels) const {
        return {at(-pixels, -pixels), step, size + cv::Size(2 * pixels, 2 * pixels)};
    }
    [[nodiscard]] Pose toGlass() const { return {step, 0, origin.x, 0, step, origin.y}; }
    [[nodiscard]] CaseRect area() const {
        return {origin.x - step / 2, origin.y - step / 2, size.width * step, size.height * step};
    }
};

template <class Value>
struct Raster {
    Frame frame;
    cv::Mat_<Value> values;

    /// Bilinear. The values at the border go on for ever.
    [[nodiscard]] Value at(CasePoint point) const {
        const cv::Point2d pixel = frame.pixelOf(point);
        // In this order, min and max also turn NaN into a valid position.
        const double x = std::max(0.0, std::min(pixel.x, values.cols - 1.0));
        const double y = std::max(0.0, std::min(pixel.y, values.rows - 1.0));
        const int column = std::min(static_cast<int>(x), values.cols - 2);
        const int row = std::min(static_cast<int>(y), values.rows - 2);
        const Value* above = values[row] + column;
        const Value* below = values[row + 1] + column;
        const double right = x - column;
        const double down = y - row;
        return (above[0] * (1 - right) + above[1] * right) * (1 - down) +
               (below[0] * (1 - right) + below[1] * right) * down;
    }
};

} // namespace stainscope::align
