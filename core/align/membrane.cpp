#include "core/align/membrane.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace stainscope::align {

namespace {

/// The greatest factor by which the cell's bilinear field stretches a short line.
double slopeIn(const Raster<cv::Vec2d>& field, int row, int column) {
    const cv::Mat2d& values = field.values;
    double steepest = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const int y = row + corner / 2;
        const int x = column + corner % 2;
        const cv::Vec2d right = values(y, column + 1) - values(y, column);
        const cv::Vec2d down = values(row + 1, x) - values(row, x);
        const cv::Vec2d turning(right[0] + down[1], right[1] - down[0]);
        const cv::Vec2d shearing(right[0] - down[1], right[1] + down[0]);
        steepest = std::max(steepest, cv::norm(turning) + cv::norm(shearing));
    }
    return steepest / (2 * field.frame.step);
}

} // namespace

void relax(cv::Mat2d& shifts, const std::vector<Pull>& pulls, double stiffness) {
    // Far from any pull, nothing moves.
    const double inertia = stiffness / 100;
    constexpr int sweeps = 12;
    constexpr double overshoot = 1.6;
    std::vector<cv::Matx22d> yields;
    for (const Pull& pull : pulls)
        yields.push_back((pull.certainty + cv::Matx22d::eye() * (4 * stiffness + inertia)).inv());
    for (int sweep = 0; sweep < sweeps; ++sweep)
        for (int row = 0; row < shifts.rows; ++row) {
            const cv::Vec2d* above = shifts[std::max(row - 1, 0)];
            const cv::Vec2d* below = shifts[std::min(row + 1, shifts.rows - 1)];
            cv::Vec2d* here = shifts[row];
            for (int column = 0; column < shifts.cols; ++column) {
                const cv::Vec2d around = above[column] + below[column] +
                                         here[std::max(column - 1, 0)] +
                                         here[std::min(column + 1, shifts.cols - 1)];
                const int index = row * shifts.cols + column;
                const cv::Vec2d rest = yields[index] * (pulls[index].force + around * stiffness);
                here[column] += (rest - here[column]) * overshoot;
            }
        }
}

Raster<cv::Vec2d> composed(const Raster<cv::Vec2d>& shifts, const Warp& warp, const Frame& frame) {
    cv::Mat2d values(frame.size);
    for (int row = 0; row < values.rows; ++row)
        for (int column = 0; column < values.cols; ++column) {
            const CasePoint place = frame.at(column, row);
            const cv::Vec2d shift = shifts.at(place);
            const CasePoint further = warp.displacementAt(place + CasePoint{shift[0], shift[1]});
            values(row, column) = shift + cv::Vec2d(further.x, further.y);
        }
    return {frame, values};
}

void limitSlope(Raster<cv::Vec2d>& displacement) {
    cv::Mat2d& values = displacement.values;
    for (int round = 1;; ++round) {
        cv::Mat1b steep(values.size(), uchar{0});
        for (int row = 0; row + 1 < values.rows; ++row)
            for (int column = 0; column + 1 < values.cols; ++column)
                if (slopeIn(displacement, row, column) > Warp::steepestSlope)
                    steep(cv::Rect(column, row, 2, 2)) = 255;
        if (cv::countNonZero(steep) == 0)
            return;
        cv::Mat2d smooth;
        cv::blur(values, smooth, {3, 3}, {-1, -1}, cv::BORDER_REPLICATE);
        cv::dilate(steep, steep, cv::Mat());
        smooth.copyTo(values, steep);
        // Smoothing is slow to flatten a long slope.
        if (round > 20)
            values *= 0.9;
    }
}

} // namespace stainscope::align
