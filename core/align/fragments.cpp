#include "core/align/fragments.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <ranges>

namespace stainscope::align {

namespace {

constexpr std::size_t mostFragments = 12;
constexpr double smallestShare = 0.02;

/// Largest first.
std::vector<cv::Mat1b> islandsOf(const Picture& picture) {
    cv::Mat1i labels;
    cv::Mat1i statistics;
    cv::Mat centres;
    const int count =
        cv::connectedComponentsWithStats(picture.tissue.values, labels, statistics, centres);
    const double least = smallestShare * cv::countNonZero(picture.tissue.values);
    std::vector<cv::Mat1b> islands;
    for (int label = 1; label < count; ++label)
        if (statistics(label, cv::CC_STAT_AREA) >= least)
            islands.emplace_back(labels == label);
    std::ranges::stable_sort(islands, std::greater(),
                             [](const cv::Mat1b& island) { return cv::countNonZero(island); });
    islands.resize(std::min(islands.size(), mostFragments));
    return islands;
}

Fragment reversed(Fragment fragment) {
    std::swap(fragment.reference, fragment.moving);
    fragment.fit.pose = fragment.fit.pose.inverse();
    for (Tie& tie : fragment.ties)
        std::swap(tie.onReference, tie.onMoving);
    return fragment;
}

/// By island of the reference.
std::vector<std::vector<Tie>> shareTies(const Fragment& whole,
                                        const std::vector<cv::Mat1b>& islands) {
    std::vector<Raster<float>> distances;
    for (const cv::Mat1b& island : islands)
        distances.push_back({whole.reference.tissue.frame, distanceTo(island)});
    std::vector<std::vector<Tie>> shares(islands.size());
    for (const Tie& tie : whole.ties) {
        const auto nearest = std::ranges::min_element(
            distances, {}, [&](const Raster<float>& away) { return away.at(tie.onReference); });
        shares[nearest - distances.begin()].push_back(tie);
    }
    return shares;
}

/// Whether a smooth deformation can take up the difference between the two poses.
bool follows(const Fragment& fragment, const Fragment& whole) {
    const CaseRect& box = fragment.reference.box;
    const Pose difference = fragment.fit.pose.then(whole.fit.pose.inverse());
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int corner) {
        const CasePoint place{box.x + box.width * (corner % 2 == 0 ? 0.25 : 0.75),
                              box.y + box.height * (corner < 2 ? 0.25 : 0.75)};
        return distance(difference(place), place) < 0.03 * whole.reference.size();
    });
}

/// Takes the fragment's place out of `unclaimed`, unless others already hold most of it.
bool claim(Raster<uchar>& unclaimed, const Fragment& fragment, const Picture& moving) {
    cv::Mat1b place = footprint(fragment.reference, unclaimed.frame, fragment.fit.pose.inverse());
    if (2 * cv::countNonZero(place & unclaimed.values) <
        cv::countNonZero(place & moving.tissue.values))
        return false;
    cv::dilate(place, place, cv::Mat(), {-1, -1}, 2);
    unclaimed.values &= ~place;
    return true;
}

/// Gives each fragment a pose of its own, or else that of the others. Those with ties go first.
void place(std::vector<Fragment>& fragments, const Fragment& whole, const Progress& progress) {
    const std::array scales{whole.fit.pose.scale()};
    const bool mirrored = isMirrored(whole.fit.pose);
    Raster<uchar> unclaimed{whole.moving.tissue.frame, whole.moving.tissue.values.clone()};
    std::ranges::stable_partition(fragments, [](const Fragment& one) { return !one.ties.empty(); });

    std::vector<Fragment*> lost;
    for (Fragment& fragment : fragments) {
        const PoseFit nearby = refinePose(fragment.reference, whole.moving, whole.fit.pose);
        fragment.fit = obeyTies(fragment.reference, whole.moving, nearby, fragment.ties, scales,
                                mirrored, progress.slice(0, 0));
        if (!fragment.ties.empty()) {
            claim(unclaimed, fragment, whole.moving);
        } else if (!nearby.isConvincing()) {
            fragment.fit = whole.fit;
            lost.push_back(&fragment);
        } else if (!claim(unclaimed, fragment, whole.moving)) {
            // A second section of the same tissue on one slide.
            fragment.fit = fragments.front().fit;
        }
    }
    // Without the scale and the mirroring, a search is a waste of time.
    if (!whole.fit.isConvincing() && whole.ties.empty())
        return;
    for (const auto& [index, fragment] : std::views::enumerate(lost)) {
        const Picture rest = partOf(whole.moving, unclaimed.values);
        if (rest.area < fragment->reference.area * scales[0] * scales[0] / 3)
            continue;
        const PoseFit found = findPose(fragment->reference, rest, scales, {.mirrored = mirrored},
                                       progress.step(index, lost.size()));
        // The block, the scale and the mirroring are settled, so less proof will do. A small
        // fragment has too few blocks to give more.
        if (found.isConvincing() ||
            (found.evidence.agreement > 0.45 && found.evidence.significance > 5.5)) {
            fragment->fit = {found.pose, Basis::Structure, found.evidence};
            claim(unclaimed, *fragment, whole.moving);
        }
    }
}

std::vector<Fragment> separateOnReference(const Fragment& whole,
                                          const std::vector<cv::Mat1b>& islands,
                                          const Progress& progress) {
    std::vector<Fragment> fragments;
    for (auto&& [island, ties] : std::views::zip(islands, shareTies(whole, islands)))
        fragments.push_back({partOf(whole.reference, island), whole.moving, whole.fit, ties});
    place(fragments, whole, progress);

    std::vector<Fragment> loose;
    cv::Mat1b staying = whole.reference.tissue.values.clone();
    std::vector<Tie> stayingTies;
    for (const Fragment& fragment : fragments) {
        if (follows(fragment, whole)) {
            stayingTies.append_range(fragment.ties);
        } else {
            loose.push_back(fragment);
            staying &= ~fragment.reference.tissue.values;
        }
    }
    if (loose.empty())
        return {whole};
    if (loose.size() < fragments.size()) {
        const Picture rest = partOf(whole.reference, staying);
        const PoseFit fit = refinePose(rest, whole.moving, whole.fit.pose);
        loose.insert(loose.begin(),
                     {rest, whole.moving, fit.isConvincing() ? fit : whole.fit, stayingTies});
    }
    return loose;
}

} // namespace

bool hasFragments(const Fragment& whole) {
    return islandsOf(whole.reference).size() > 1 || islandsOf(whole.moving).size() > 1;
}

std::vector<Fragment> separateFragments(const Fragment& whole, const Progress& progress) {
    if (!hasFragments(whole))
        return {whole};
    // Fragments that touch on one slide can be told apart only on the other.
    const std::vector<cv::Mat1b> onReference = islandsOf(whole.reference);
    const std::vector<cv::Mat1b> onMoving = islandsOf(whole.moving);
    if (onReference.size() >= onMoving.size())
        return separateOnReference(whole, onReference, progress);
    std::vector<Fragment> fragments = separateOnReference(reversed(whole), onMoving, progress);
    std::ranges::transform(fragments, fragments.begin(), reversed);
    return fragments;
}

PoseFit fitLargestFragment(const Fragment& whole, std::span<const double> scales,
                           const Progress& progress) {
    const std::vector<cv::Mat1b> onReference = islandsOf(whole.reference);
    const std::vector<cv::Mat1b> onMoving = islandsOf(whole.moving);
    if (onReference.size() >= onMoving.size())
        return findPose(partOf(whole.reference, onReference.front()), whole.moving, scales, {},
                        progress);
    return findPose(whole.reference, partOf(whole.moving, onMoving.front()), scales, {}, progress);
}

std::vector<Tie> tiesOfOneFragment(const Fragment& whole) {
    const std::vector<cv::Mat1b> islands = islandsOf(whole.reference);
    if (islands.empty())
        return whole.ties;
    return std::ranges::max(shareTies(whole, islands), {}, &std::vector<Tie>::size);
}

Piece pieceOf(const Fragment& fragment, const Warp& warp, const Fragment& whole) {
    const auto distances = [&](const Picture& side, const auto& toReference, const auto& toMoving) {
        const Frame frame = Frame::over(side.box, side.tissue.frame.step * 1.5);
        const bool isCutOnReference = fragment.reference.area < whole.reference.area;
        const cv::Mat1b mask = isCutOnReference ? footprint(fragment.reference, frame, toReference)
                                                : footprint(fragment.moving, frame, toMoving);
        return Raster<float>{frame, distanceTo(mask) * frame.step};
    };
    return {warp, distances(whole.reference, Pose{}, std::bind_front(&Warp::toMoving, warp)),
            distances(whole.moving, std::bind_front(&Warp::toReference, warp), Pose{})};
}

} // namespace stainscope::align
