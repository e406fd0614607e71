#include "core/align/deformation.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace stainscope::align {

namespace {

/// Against Match::certainty. It stands for a strain of about 6% that each resolution may add,
/// and spreads a typical match over two or three blocks.
constexpr double stiffness = 0.5;
/// Far from any match, a resolution changes nothing.
constexpr double inertia = stiffness / 100;

struct Pull {
    cv::Matx22d certainty;
    cv::Vec2d force;
};

/// Relaxes `shifts` like a membrane that the matches pull on.
void relax(cv::Mat2d& shifts, const std::vector<Pull>& pulls) {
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

/// Blocks and the field take turns, each round tying the blocks closer to the field, so that a
/// block with several good matches ends up with the one that its neighbours agree on.
Raster<cv::Vec2d> smoothShifts(const BlockMatcher& matcher, const std::vector<Block>& blocks) {
    cv::Mat2d shifts(matcher.grid().size, cv::Vec2d());
    for (const double pull : {0.003, 0.01, 0.03}) {
        std::vector<Pull> pulls(shifts.total());
        for (const Block& block : blocks)
            if (const std::optional<Match> match = block.match(shifts(block.node), pull)) {
                const cv::Vec2d miss = match->shift - shifts(block.node);
                const cv::Matx22d certainty = match->certainty * (1 / (1 + miss.dot(miss) / 9));
                pulls[block.node.y * shifts.cols + block.node.x] = {certainty,
                                                                    certainty * match->shift};
            }
        relax(shifts, pulls);
    }
    return {matcher.grid(), shifts * matcher.step()};
}

/// The displacement that first follows `shifts`, then the warp's own.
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

/// The greatest factor by which the cell's bilinear field stretches a short line.
double slopeIn(const Raster<cv::Vec2d>& field, int row, int column) {
    const cv::Mat2d& values = field.values;
    double steepest = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const int y = row + corner / 2;
        const int x = column + corner % 2;
        const cv::Vec2d right = values(y, column + 1) - values(y, column);
        const cv::Vec2d down = values(row + 1, x) - values(row, x);
        steepest = std::max(steepest, cv::norm(cv::Vec2d(right[0] + down[1], right[1] - down[0])) +
                                          cv::norm(cv::Vec2d(right[0] - down[1], right[1] + down[0])));
    }
    return steepest / (2 * field.frame.step);
}

} // namespace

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

Deformation deform(const Picture& reference, const Picture& moving, const PoseFit& fit,
                   std::span<const Tie> ties, const Progress& progress) {
    const double size = commonSize(reference, moving, fit.pose.scale());
    Deformation result{{fit.pose}, std::max(fit.evidence.medianMicrons, widestGap({fit.pose}, ties))};
    Warp& warp = result.warp;
    const auto settle = [&] {
        closeGaps(warp, ties, size);
        limitSlope(warp.displacement);
    };
    const Frame start = Frame::over(reference.box, reference.size() / 48);
    warp.displacement = {start, cv::Mat2d(start.size, cv::Vec2d())};
    settle();

    const double finest = mostPixels(reference, moving, fit.pose.scale());
    const int levels = 1 + std::max(0, cvRound(std::log2(finest / 80)));
    for (int level = 0; level < levels && fit.isConvincing(); ++level) {
        const double share = std::exp2(level + 1 - levels);
        progress.report(share * share / 4);
        const BlockMatcher matcher(reference, moving, fit.pose, finest * share);
        const Frame frame = Frame::over(
            reference.box, std::clamp(matcher.grid().step, start.step / 6, start.step));
        for (int pass = 0; pass < 2; ++pass) {
            const std::vector<Block> blocks = matcher.compare(warp);
            if (pass == 0) {
                const Evidence evidence = matcher.evidence(blocks);
                // The sections share nothing so fine.
                if (level > 0 && evidence.significance < 5)
                    return result;
                if (evidence.agreement > 0.5)
                    result.errorMicrons = evidence.medianMicrons;
            }
            warp.displacement = composed(smoothShifts(matcher, blocks), warp, frame);
            settle();
        }
    }
    settle();
    return result;
}

} // namespace stainscope::align
