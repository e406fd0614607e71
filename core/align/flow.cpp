#include "core/align/flow.h"

#include "core/align/membrane.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>

namespace stainscope::align {

namespace {

constexpr int cell = 4;
constexpr int mostRounds = 5;
/// At a correlation of ½, a node's pull reaches about as far as the next node.
constexpr double leastStiffness = 0.2;

std::array<cv::Mat1f, 2> gradientOf(const cv::Mat1f& image) {
    std::array<cv::Mat1f, 2> gradient;
    cv::Sobel(image, gradient[0], CV_32F, 1, 0, 3, 1.0 / 8);
    cv::Sobel(image, gradient[1], CV_32F, 0, 1, 3, 1.0 / 8);
    return gradient;
}

/// The texture, and two numbers for the direction of its grain. The grain is the same whether a
/// stain makes a structure darker or lighter, and lasts through more sections.
std::array<cv::Mat1f, 3> channelsOf(const cv::Mat1f& texture) {
    const auto [x, y] = gradientOf(texture);
    std::array<cv::Mat1f, 3> moments{x.mul(x), y.mul(y), x.mul(y)};
    for (cv::Mat1f& moment : moments)
        cv::GaussianBlur(moment, moment, {7, 7}, 1.2);
    const auto& [xx, yy, xy] = moments;
    const cv::Mat1f strength = (xx + yy + 0.1) / 2;
    return {texture, cv::Mat1f(xx - yy) / strength, cv::Mat1f(2 * xy) / strength};
}

/// One Gauss-Newton step of making the two images equal. Each place counts by how well they
/// correlate there, so that what only one section has pulls on nothing.
void addPulls(std::vector<Pull>& pulls, const cv::Mat1f& reference, const cv::Mat1f& moving,
              const cv::Mat2d& shifts) {
    using Sums = cv::Vec<float, 5>;
    const auto [gradientX, gradientY] = gradientOf((reference + moving) / 2);
    cv::Mat_<Sums> sums(shifts.size(), Sums());
    cv::Mat2f likeness(shifts.size(), cv::Vec2f());
    for (int row = 0; row < reference.rows; ++row)
        for (int column = 0; column < reference.cols; ++column) {
            const float a = reference(row, column);
            const float b = moving(row, column);
            const float x = gradientX(row, column);
            const float y = gradientY(row, column);
            sums(row / cell, column / cell) += Sums(x * x, x * y, y * y, x * (a - b), y * (a - b));
            likeness(row / cell, column / cell) += cv::Vec2f(2 * a * b, a * a + b * b);
        }
    cv::GaussianBlur(likeness, likeness, {}, 2);

    constexpr double pixels = cell * cell;
    // Noise steepens the gradients, which would make every step too short.
    constexpr double stride = 1.5;
    for (int index = 0; index < std::ssize(pulls); ++index) {
        const double correlation =
            std::max(0.0, likeness(index)[0] / (likeness(index)[1] + 0.05 * pixels));
        const double weight = (correlation + 0.05) / (1.05 - correlation * correlation) / pixels;
        const Sums& sum = sums(index);
        const cv::Matx22d certainty =
            cv::Matx22d(sum[0], sum[1], sum[1], sum[2]) * (weight / stride);
        pulls[index].certainty += certainty;
        pulls[index].force += certainty * shifts(index) + cv::Vec2d(sum[3], sum[4]) * weight;
    }
}

} // namespace

Raster<cv::Vec2d> followFlow(const Picture& reference, const Picture& moving, const Warp& warp,
                             const FlowLevel& level, const Progress& progress) {
    const auto& [pixels, result, missPixels] = level;
    const double stiffness = leastStiffness / std::pow(std::clamp(missPixels, 0.2, 1.0), 2);
    const Frame grid = pixels.scaled(cell);
    const auto wanted = channelsOf(textureOf(reference, pixels));
    cv::Mat2d shifts(grid.size, cv::Vec2d());
    Warp corrected = warp;
    for (int round = 0; round < mostRounds; ++round) {
        progress.step(round, mostRounds).report(0);
        const auto found = channelsOf(textureOf(moving, pixels, corrected));
        std::vector<Pull> pulls(shifts.total());
        for (std::size_t channel = 0; channel < wanted.size(); ++channel)
            addPulls(pulls, wanted[channel], found[channel], shifts);
        const cv::Mat2d before = shifts.clone();
        relax(shifts, pulls, stiffness);
        corrected.displacement = composed({grid, shifts * pixels.step}, warp, result);
        if (cv::norm(shifts, before, cv::NORM_L1) < 0.1 * static_cast<double>(shifts.total()))
            break;
    }
    return corrected.displacement;
}

} // namespace stainscope::align
