#include "core/align/outline.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace stainscope::align {

namespace {

struct Likeness {
    Pose pose;
    /// Cohen's κ of tissue against glass, within the convex hull of both sections.
    double kappa = 0;
    /// The share of that hull that is glass on both.
    double bays = 0;
    /// The mean distance between the outlines.
    double gapMicrons = 0;
};

Likeness likenessOf(const Picture& reference, const Picture& moving, const Pose& pose) {
    const Frame frame = reference.tissue.frame.scaled(2).padded(24);
    const cv::Mat1b first = footprint(reference, frame, Pose{});
    const cv::Mat1b second = footprint(moving, frame, pose);
    std::vector<cv::Point> points;
    cv::findNonZero(first | second, points);
    if (points.size() < 3)
        return {pose};
    std::vector<cv::Point> hull;
    cv::convexHull(points, hull);
    const auto either = static_cast<double>(points.size());
    const double all = std::max(cv::contourArea(hull), either + 1);
    const double a = cv::countNonZero(first) / all;
    const double b = cv::countNonZero(second) / all;
    const double differing = cv::countNonZero(first != second);
    cv::Mat1b outline;
    cv::erode(first, outline, cv::Mat());
    return {pose, 1 - differing / all / (a + b - 2 * a * b + 1e-9), 1 - either / all,
            differing / std::max(1, cv::countNonZero(first & ~outline)) * frame.step};
}

} // namespace

std::optional<PoseFit> matchOutlines(const Picture& reference, const Picture& moving) {
    std::vector<Likeness> found;
    const double scale = std::sqrt(moving.area / reference.area);
    for (const Pose& pose : searchPoses(reference, moving, {.scale = scale, .pixels = 20})) {
        const Pose improved = improvePose(BlockMatcher(reference, moving, pose, 32), pose);
        found.push_back(likenessOf(reference, moving, improved));
    }
    std::ranges::stable_sort(found, std::greater(), &Likeness::kappa);
    const Likeness& best = found.front();
    const bool standsOut = found.size() > 1 && best.kappa > found[1].kappa + 0.15;
    if (best.kappa < 0.5 || best.bays < 0.25 || !standsOut)
        return {};
    return PoseFit{best.pose, Basis::Outline, {.medianMicrons = best.gapMicrons}};
}

} // namespace stainscope::align
