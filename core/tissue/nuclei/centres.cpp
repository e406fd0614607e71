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
constexpr double smallMicrons = 2;
constexpr double largeMicrons = 3.5;
constexpr double surroundMicrons = 5;
/// Against darkness.
constexpr double surroundWeight = 0.8;
constexpr double symmetryWeight = 0.375;
/// A large nucleus stands out less from the same surround.
constexpr float largeWeight = 1.5;
constexpr double largeRadiusMicrons = 7;
/// Darkness and edges count half at these densities, and saturate beyond, so that a pale nucleus
/// holds its own beside a dark one.
constexpr float halfDarkness = 0.7F;
constexpr float halfEdgePerMicron = 0.16F;
constexpr float leastEvidence = 0.095F;
/// Haematoxylin is scaled so that the slide's dark nuclei have this density, but only so far: a
/// slide may be pale because it has no nuclei.
constexpr float usualDarkNucleus = 0.55F;
constexpr float leastGain = 0.4F;
constexpr float mostGain = 2.5;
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

cv::Mat1f blurred(const cv::Mat1f& image, double sigma) {
    const cv::Mat kernel = cv::getGaussianKernel(2 * cvCeil(2.5 * sigma) + 1, sigma, CV_32F);
    cv::Mat1f result;
    cv::sepFilter2D(image, result, CV_32F, kernel, kernel);
    return result;
}

/// (∂xx − ∂yy) straight + 2 ∂xy diagonal. Blurred, it sums the votes of a ring of edges.
cv::Mat1f votesOf(const Signs& signs) {
    cv::Mat1f votes(signs.straight.size(), 0.F);
    for (int y = 1; y + 1 < votes.rows; ++y) {
        const std::array s{signs.straight[y - 1], signs.straight[y], signs.straight[y + 1]};
        const std::array d{signs.diagonal[y - 1], signs.diagonal[y + 1]};
        float* row = votes[y];
        for (int x = 1, end = votes.cols - 1; x < end; ++x)
            row[x] = s[1][x - 1] + s[1][x + 1] - s[0][x] - s[2][x] +
                     (d[0][x - 1] + d[1][x + 1] - d[0][x + 1] - d[1][x - 1]) / 2;
    }
    return votes;
}

/// At half the planes' size, and highest at the centres of nuclei.
struct Evidence {
    cv::Mat small;
    cv::Mat large;
};

Evidence evidenceOf(const cv::Mat1f& dye, double mpp, float gain, float handicap) {
    const Signs signs = signsOf(dye, mpp, gain);
    const cv::Mat1f votes = votesOf(signs);
    const cv::Mat1f surround = blurred(signs.darkness, surroundMicrons / (2 * mpp));
    const auto atScale = [&](double microns) {
        const double sigma = microns / (2 * mpp);
        cv::Mat sum;
        cv::scaleAdd(votes, symmetryWeight * sigma * sigma, signs.darkness, sum);
        cv::addWeighted(blurred(sum, sigma), 1, surround, -surroundWeight, -handicap, sum);
        return sum;
    };
    return {atScale(smallMicrons), atScale(largeMicrons)};
}

/// Of the parabola through three values, from the middle one.
float vertexOffset(float before, float peak, float after) {
    return (after - before) / (2 * (2 * peak - before - after));
}

struct Peak {
    /// In the planes' pixels.
    cv::Point2d place;
    float evidence = 0;
    /// Of the evidence.
    int row = 0;
};

/// Row by row.
std::vector<Peak> peaksOf(const cv::Mat1f& evidence) {
    std::vector<Peak> peaks;
    for (int y = 1; y + 1 < evidence.rows; ++y) {
        const float* above = evidence[y - 1];
        const float* row = evidence[y];
        const float* below = evidence[y + 1];
        for (int x = 1; x + 1 < evidence.cols; ++x) {
            const float value = row[x];
            // Of equal neighbours, the first is the peak.
            if (value >= leastEvidence && value > row[x - 1] && value >= row[x + 1] &&
                value > std::max({above[x - 1], above[x], above[x + 1]}) &&
                value >= std::max({below[x - 1], below[x], below[x + 1]})) {
                const cv::Point2d offset(vertexOffset(row[x - 1], value, row[x + 1]),
                                         vertexOffset(above[x], value, below[x]));
                peaks.push_back({2 * (cv::Point2d(x + 0.25, y + 0.25) + offset), value, y});
            }
        }
    }
    return peaks;
}

/// Clumps of chromatin pass for small nuclei. A large nucleus that is more evident than any of
/// them takes their place.
std::vector<cv::Point2d> centresOf(const Evidence& evidence, double mpp) {
    const std::vector<Peak> small = peaksOf(evidence.small);
    const double reach = largeRadiusMicrons / mpp;
    const int rows = cvCeil(reach / 2) + 1;
    std::vector<bool> isReplaced(small.size());
    std::vector<cv::Point2d> centres;
    for (const Peak& large : peaksOf(evidence.large)) {
        std::vector<std::size_t> covered;
        for (auto peak = std::ranges::lower_bound(small, large.row - rows, {}, &Peak::row);
             peak != small.end() && peak->row <= large.row + rows; ++peak)
            if (cv::norm(peak->place - large.place) < reach)
                covered.push_back(peak - small.begin());
        if (std::ranges::any_of(
                covered, [&](auto i) { return small[i].evidence >= largeWeight * large.evidence; }))
            continue;
        centres.push_back(large.place);
        for (const std::size_t index : covered)
            isReplaced[index] = true;
    }
    for (std::size_t index = 0; index < small.size(); ++index)
        if (!isReplaced[index])
            centres.push_back(small[index].place);
    return centres;
}

} // namespace

std::vector<cv::Point2d> findCentres(const DyePlanes& planes, float darkNucleus) {
    const float gain = usualDarkNucleus / std::clamp(darkNucleus, usualDarkNucleus / mostGain,
                                                     usualDarkNucleus / leastGain);
    Evidence evidence = evidenceOf(planes.haematoxylin, planes.mpp, gain, 0);
    if (!planes.dab.empty()) {
        const Evidence ofDab = evidenceOf(planes.dab, planes.mpp, 1, dabHandicap);
        evidence = {cv::max(evidence.small, ofDab.small), cv::max(evidence.large, ofDab.large)};
    }
    return centresOf(evidence, planes.mpp);
}

} // namespace stainscope::tissue
