#include "core/tissue/nuclei/centres.h"

#include "core/base/for_each_cpu.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <cmath>

// A nucleus is darker than what lies around it, and its edges run in circles about its centre. The
// second sign (Bigün's circular symmetry) holds for an edge of either polarity, so it also finds
// the vesicular nuclei that are only a rim, and parts nuclei that touch.
namespace stainscope::tissue {
namespace {

/// Gaussian sigmas.
constexpr double nucleusMicrons = 2;
constexpr double surroundMicrons = 5;
constexpr double surroundWeight = 0.8;
/// In µm².
constexpr double symmetryWeight = 1.5;
/// Darkness and edges count half at these densities, and saturate beyond, so that a pale nucleus
/// holds its own beside a dark one.
constexpr float halfDarkness = 0.7F;
constexpr float halfEdgePerMicron = 0.16F;
constexpr float leastEvidence = 0.095F;
/// A counterstain is kept pale on purpose.
constexpr float counterstainGain = 1.5;
/// DAB also lies in cytoplasm and between cells, so more is asked of it.
constexpr float dabHandicap = 0.08F;

/// Means over 2 × 2 pixels: all that follows is smooth enough for a quarter of the work.
struct Signs {
    cv::Mat1f darkness;
    /// The gradient with its angle doubled, so that opposite gradients agree.
    cv::Mat1f straight;
    cv::Mat1f diagonal;
};

/// `sums` has three rows of `width`.
STAINSCOPE_FOR_EACH_CPU
void addRow(const float* above, const float* row, const float* below, int width, float halfDark,
            float halfEdge, float* __restrict sums) {
    for (int x = 1; x + 1 < width; ++x) {
        const float across = row[x + 1] - row[x - 1];
        const float down = below[x] - above[x];
        const float weight = 1 / (across * across + down * down + halfEdge * halfEdge);
        sums[x] += row[x] / (row[x] + halfDark);
        sums[width + x] += (across * across - down * down) * weight;
        sums[2 * width + x] += 2 * across * down * weight;
    }
}

Signs signsOf(const cv::Mat1f& dye, double mpp, float gain) {
    const cv::Size half = dye.size() / 2;
    Signs signs{cv::Mat1f(half), cv::Mat1f(half), cv::Mat1f(half)};
    std::vector<float> sums(3 * static_cast<std::size_t>(dye.cols));
    for (int y = 0; y < half.height; ++y) {
        std::ranges::fill(sums, 0.F);
        for (const int row : {2 * y, 2 * y + 1})
            addRow(dye[std::max(row - 1, 0)], dye[row], dye[std::min(row + 1, dye.rows - 1)],
                   dye.cols, halfDarkness / gain,
                   static_cast<float>(2 * mpp) * halfEdgePerMicron / gain, sums.data());
        const float* pair = sums.data();
        for (float* means : {signs.darkness[y], signs.straight[y], signs.diagonal[y]})
            for (int x = 0; x < half.width; ++x, pair += 2)
                means[x] = (pair[0] + pair[1]) / 4;
    }
    return signs;
}

cv::Mat1f blurred(const cv::Mat1f& image, double sigma, double weight = 1) {
    const cv::Mat kernel = cv::getGaussianKernel(2 * cvCeil(2.5 * sigma) + 1, sigma, CV_32F);
    cv::Mat1f result;
    cv::sepFilter2D(image, result, CV_32F, kernel, kernel * weight);
    return result;
}

/// At half the planes' size, and highest at the centres of nuclei.
cv::Mat1f evidenceOf(const cv::Mat1f& dye, double mpp, float gain) {
    const auto [darkness, straight, diagonal] = signsOf(dye, mpp, gain);
    const double step = 2 * mpp;
    const auto weight = static_cast<float>(symmetryWeight / (step * step));
    // Blurred, (∂xx − ∂yy) straight + 2 ∂xy diagonal sums the votes of a ring of edges.
    cv::Mat1f sum = darkness.clone();
    for (int y = 1; y + 1 < sum.rows; ++y) {
        const std::array s{straight[y - 1], straight[y], straight[y + 1]};
        const std::array d{diagonal[y - 1], diagonal[y + 1]};
        float* row = sum[y];
        for (int x = 1, end = sum.cols - 1; x < end; ++x)
            row[x] += weight * (s[1][x - 1] + s[1][x + 1] - s[0][x] - s[2][x] +
                                (d[0][x - 1] + d[1][x + 1] - d[0][x + 1] - d[1][x - 1]) / 2);
    }
    cv::Mat1f evidence = blurred(sum, nucleusMicrons / step);
    evidence -= blurred(darkness, surroundMicrons / step, surroundWeight);
    return evidence;
}

/// Of the parabola through three values, from the middle one.
float vertexOffset(float before, float peak, float after) {
    return (after - before) / (2 * (2 * peak - before - after));
}

std::vector<cv::Point2f> peaksOf(const cv::Mat1f& evidence) {
    std::vector<cv::Point2f> peaks;
    for (int y = 1; y + 1 < evidence.rows; ++y) {
        const float* above = evidence[y - 1];
        const float* row = evidence[y];
        const float* below = evidence[y + 1];
        for (int x = 1; x + 1 < evidence.cols; ++x) {
            const float value = row[x];
            // Of equal neighbours, the first is the peak.
            if (value >= leastEvidence &&
                value > std::max({above[x - 1], above[x], above[x + 1], row[x - 1]}) &&
                value >= std::max({row[x + 1], below[x - 1], below[x], below[x + 1]}))
                peaks.emplace_back(2 * (x + vertexOffset(row[x - 1], value, row[x + 1])) + 0.5,
                                   2 * (y + vertexOffset(above[x], value, below[x])) + 0.5);
        }
    }
    return peaks;
}

} // namespace

std::vector<cv::Point2f> findCentres(const DyePlanes& planes) {
    if (planes.dab.empty())
        return peaksOf(evidenceOf(planes.haematoxylin, planes.mpp, 1));
    const cv::Mat ofCounterstain = evidenceOf(planes.haematoxylin, planes.mpp, counterstainGain);
    const cv::Mat ofDab = evidenceOf(planes.dab, planes.mpp, 1) - dabHandicap;
    return peaksOf(cv::max(ofCounterstain, ofDab));
}

} // namespace stainscope::tissue
