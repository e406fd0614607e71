#include "core/align/landmarks.h"

#include <algorithm>
#include <complex>

namespace stainscope::align {

namespace {

CasePoint gapOf(const Warp& warp, const Tie& tie) {
    return warp.pose.inverse()(tie.onMoving) - tie.onReference -
           warp.displacementAt(tie.onReference);
}

} // namespace

Tie meanOf(std::span<const Tie> ties) {
    Tie mean;
    const double share = 1.0 / static_cast<double>(ties.size());
    for (const Tie& tie : ties)
        mean = {mean.onReference + tie.onReference * share, mean.onMoving + tie.onMoving * share};
    return mean;
}

double widestGap(const Warp& warp, std::span<const Tie> ties) {
    double widest = 0;
    for (const Tie& tie : ties)
        widest = std::max(widest, distance(gapOf(warp, tie), {}));
    return widest;
}

std::optional<Pose> poseThrough(std::span<const Tie> ties, bool mirrored, double size) {
    if (ties.size() < 2)
        return {};
    const Tie mean = meanOf(ties);
    std::complex<double> product;
    double referenceSpread = 0;
    double movingSpread = 0;
    for (const Tie& tie : ties) {
        const CasePoint from = tie.onReference - mean.onReference;
        const CasePoint to = tie.onMoving - mean.onMoving;
        product += std::complex(to.x, to.y) * std::complex(from.x, mirrored ? from.y : -from.y);
        referenceSpread += from.x * from.x + from.y * from.y;
        movingSpread += to.x * to.x + to.y * to.y;
    }
    const double scale = std::sqrt(movingSpread / referenceSpread);
    constexpr double widestScale = 200;
    const bool isSpread = std::sqrt(2 * referenceSpread) > size / 10;
    if (!isSpread || scale < 1 / widestScale || scale > widestScale)
        return {};
    return similarity(std::arg(product), scale, mirrored, mean.onReference, mean.onMoving);
}

std::optional<bool> showMirroring(std::span<const Tie> ties, double size) {
    const std::optional<Pose> plain = poseThrough(ties, false, size);
    const std::optional<Pose> mirrored = poseThrough(ties, true, size);
    if (!plain || !mirrored)
        return {};
    const double plainGap = widestGap({*plain}, ties);
    const double mirroredGap = widestGap({*mirrored}, ties);
    const auto [better, worse] = std::minmax(plainGap, mirroredGap);
    if (worse < 2 * better + size / 25)
        return {};
    return mirroredGap < plainGap;
}

void closeGaps(Warp& warp, std::span<const Tie> ties, double size) {
    if (ties.empty())
        return;
    // A wide gap is spread further, which keeps the slope that it adds under a quarter.
    const double reach = std::max(size / 12, 2.5 * widestGap(warp, ties));
    const auto bump = [&](CasePoint point, const Tie& tie) {
        return std::exp(-0.5 * std::pow(distance(point, tie.onReference) / reach, 2));
    };
    const int count = static_cast<int>(ties.size());
    // The diagonal term lets near ties that disagree meet halfway.
    cv::Mat1d overlaps = cv::Mat1d::eye(count, count) * 0.01;
    cv::Mat1d heights(count, 2);
    for (int row = 0; row < count; ++row) {
        for (int column = 0; column < count; ++column)
            overlaps(row, column) += bump(ties[row].onReference, ties[column]);
        const CasePoint gap = gapOf(warp, ties[row]);
        heights(row, 0) = gap.x;
        heights(row, 1) = gap.y;
    }
    cv::solve(overlaps, heights, heights, cv::DECOMP_CHOLESKY);

    auto& [frame, values] = warp.displacement;
    for (int row = 0; row < values.rows; ++row)
        for (int column = 0; column < values.cols; ++column)
            for (int tie = 0; tie < count; ++tie)
                values(row, column) +=
                    cv::Vec2d(heights[tie]) * bump(frame.at(column, row), ties[tie]);
}

} // namespace stainscope::align
