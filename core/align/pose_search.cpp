#include "core/align/pose_search.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <numbers>

namespace stainscope::align {

namespace {

constexpr double longestSide = 300;
constexpr std::size_t posesKept = 5;

struct Candidate {
    Pose pose;
    float score = 0;
};

/// Slides the smaller section over the larger by Fourier transform, one angle at a time.
class Correlator {
public:
    /// `scale` leads from the larger's micrometres to the smaller's.
    Correlator(const Picture& larger, const Picture& smaller, double scale, double pixels)
        : scale_(scale), pivot_(smaller.box.centre()) {
        const double step = std::max(smaller.size() / scale / pixels,
                                     std::max(larger.box.width, larger.box.height) / longestSide);
        frame_ = Frame::over(larger.box, step);
        const Frame own = Frame::over(smaller.box, step * scale);
        patch_ = {own, textureOf(smaller, own)};
        radius_ = std::max(own.size.width, own.size.height) / 2.0;
        turnedSide_ = cvCeil(std::hypot(own.size.width, own.size.height) * 0.9);

        // What hangs over an edge comes back at the other. That adds some noise and saves time.
        const auto padded = [&](int side) {
            return cv::getOptimalDFTSize(std::max(turnedSide_, side + turnedSide_ / 6));
        };
        spectrum_ = cv::Mat1f::zeros(padded(frame_.size.height), padded(frame_.size.width));
        textureOf(larger, frame_).copyTo(spectrum_(cv::Rect({}, frame_.size)));
        cv::dft(spectrum_, spectrum_);
    }

    /// Enough that the rim is never 1.5 pixels from where it belongs.
    [[nodiscard]] int angleCount() const {
        return std::max(24, cvCeil(2 * std::numbers::pi * radius_ / 3));
    }
    [[nodiscard]] double tolerance() const { return 5 * frame_.step * scale_; }

    [[nodiscard]] Candidate bestAt(double angle, bool mirrored, std::optional<Tie> anchor) const {
        const int middle = turnedSide_ / 2;
        const Pose map =
            similarity(angle, frame_.step * scale_, mirrored, {1.0 * middle, 1.0 * middle}, pivot_)
                .then(patch_.frame.toGlass().inverse());
        cv::Mat1f scores = cv::Mat1f::zeros(spectrum_.size());
        cv::Mat1f turned = scores(cv::Rect(0, 0, turnedSide_, turnedSide_));
        cv::warpAffine(patch_.values, turned,
                       cv::Matx23d(map.xx, map.xy, map.dx, map.yx, map.yy, map.dy), turned.size(),
                       cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
        cv::dft(scores, scores, 0, turnedSide_);
        cv::mulSpectrums(spectrum_, scores, scores, 0, true);
        cv::idft(scores, scores, cv::DFT_REAL_OUTPUT);

        // Where the pivot may land, in pixels of the larger section.
        cv::Rect window((frame_.size.width - scores.cols) / 2,
                        (frame_.size.height - scores.rows) / 2, scores.cols, scores.rows);
        if (anchor) {
            constexpr int slack = 3;
            const Pose tied =
                similarity(angle, scale_, mirrored, anchor->onReference, anchor->onMoving);
            const cv::Point landing = frame_.pixelOf(tied.inverse()(pivot_));
            window = {landing.x - slack, landing.y - slack, 2 * slack + 1, 2 * slack + 1};
        }
        const auto [place, score] = highestIn(scores, window - cv::Point(middle, middle));
        return {similarity(angle, scale_, mirrored, frame_.at(place.x + middle, place.y + middle),
                           pivot_),
                score};
    }

private:
    static std::pair<cv::Point, float> highestIn(const cv::Mat1f& periodic, cv::Rect window) {
        const auto wrap = [](int index, int count) { return (index % count + count) % count; };
        std::pair best(window.tl(), -std::numeric_limits<float>::infinity());
        for (int y = window.y; y < window.br().y; ++y) {
            const float* row = periodic[wrap(y, periodic.rows)];
            int column = wrap(window.x, periodic.cols);
            for (int x = window.x; x < window.br().x; ++x) {
                if (row[column] > best.second)
                    best = {{x, y}, row[column]};
                column = column + 1 == periodic.cols ? 0 : column + 1;
            }
        }
        return best;
    }

    double scale_;
    CasePoint pivot_;
    Frame frame_;
    Raster<float> patch_;
    double radius_;
    int turnedSide_;
    cv::Mat1f spectrum_;
};

std::vector<Pose> searchLarger(const Picture& larger, const Picture& smaller,
                               const SearchLimits& limits) {
    const Correlator correlator(larger, smaller, limits.scale, limits.pixels);
    const double angleStep = 2 * std::numbers::pi / correlator.angleCount();
    std::vector<Candidate> candidates;
    for (const bool mirrored : {false, true})
        if (limits.mirrored.value_or(mirrored) == mirrored)
            for (int index = 0; index < correlator.angleCount(); ++index)
                candidates.push_back(correlator.bestAt(index * angleStep, mirrored, limits.anchor));
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);

    std::vector<Pose> distinct;
    for (const auto& [pose, score] : candidates) {
        const CasePoint centre = pose.inverse()(smaller.box.centre());
        const auto isAlike = [&](const Pose& kept) {
            const double turn = std::remainder(angleOf(kept) - angleOf(pose), 2 * std::numbers::pi);
            return isMirrored(kept) == isMirrored(pose) && std::abs(turn) < 2.5 * angleStep &&
                   distance(kept(centre), pose(centre)) < correlator.tolerance();
        };
        if (distinct.size() < posesKept && std::ranges::none_of(distinct, isAlike))
            distinct.push_back(pose);
    }
    return distinct;
}

} // namespace

std::vector<Pose> searchPoses(const Picture& reference, const Picture& moving,
                              const SearchLimits& limits) {
    if (moving.size() / limits.scale <= reference.size())
        return searchLarger(reference, moving, limits);
    const auto swapped = [](const Tie& tie) { return Tie{tie.onMoving, tie.onReference}; };
    std::vector<Pose> poses = searchLarger(
        moving, reference,
        {1 / limits.scale, limits.mirrored, limits.anchor.transform(swapped), limits.pixels});
    std::ranges::transform(poses, poses.begin(), &Pose::inverse);
    return poses;
}

} // namespace stainscope::align
