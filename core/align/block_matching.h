#pragma once

#include "core/align/picture.h"

#include <array>
#include <optional>
#include <vector>

namespace stainscope::align {

/// Where a block of the reference is found on the warped moving section.
struct Match {
    /// In pixels.
    cv::Vec2d shift;
    /// The inverse variance of `shift`, up to a factor. Along a straight edge it is nil.
    cv::Matx22d certainty;
};

/// How well one square of the reference correlates with the moving section at each small shift.
struct Block {
    static constexpr int reach = 5;
    static constexpr int side = 2 * reach + 1;

    /// On the grid of blocks.
    cv::Point node;
    /// Whether both sections have tissue at its centre.
    bool onTissue = false;
    std::array<float, static_cast<std::size_t>(side) * side> scores{};

    [[nodiscard]] float score(int x, int y) const { return scores[(y + reach) * side + x + reach]; }
    /// The best shift, with a bias of `pull` a square pixel towards `expected`. Empty if it lies at
    /// the end of the reach.
    [[nodiscard]] std::optional<Match> match(const cv::Vec2d& expected = {}, double pull = 0) const;
};

/// What blocks say about a warp that was not fitted to them closely.
struct Evidence {
    /// The mean correlation over the smaller section's tissue.
    double correlation = 0;
    /// The share of the blocks on tissue that match best where the warp puts them.
    double agreement = 0;
    /// By how many standard deviations `agreement` exceeds chance.
    double significance = 0;
    double medianMicrons = 0;
};

/// Compares two sections block by block at one resolution.
class BlockMatcher {
public:
    /// Covers what the sections share under `pose`, with about `pixels` to the smaller's size(), or
    /// fewer if the pictures have no more.
    BlockMatcher(const Picture& reference, const Picture& moving, const Pose& pose, double pixels);

    [[nodiscard]] const Frame& frame() const { return frame_; }
    /// One node a block.
    [[nodiscard]] const Frame& grid() const { return grid_; }
    [[nodiscard]] double step() const { return frame_.step; }

    /// Leaves out the blocks where either section is blank.
    [[nodiscard]] std::vector<Block> compare(const Warp& warp) const;
    [[nodiscard]] Evidence evidence(const std::vector<Block>& blocks) const;

private:
    const Picture& reference_;
    const Picture& moving_;
    Frame frame_;
    Frame grid_;
    double blocksOnSmaller_;
    cv::Mat1f texture_;
    cv::Mat1f energy_;
};

/// The smaller section's size(), in the reference's micrometres.
double commonSize(const Picture& reference, const Picture& moving, double scale);

/// The most pixels to commonSize() that both pictures can supply.
double mostPixels(const Picture& reference, const Picture& moving, double scale);

} // namespace stainscope::align
