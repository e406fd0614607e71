#include "core/align/block_matching.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace stainscope::align {

namespace {

/// A block is three cells square, and there is one on every cell, so cells' sums are shared.
constexpr int cell = 8;
constexpr int blockSide = 3 * cell;
/// Of the mean square of a texture, which is near 1 on tissue.
constexpr float blank = 0.05F;

using Scores = decltype(Block::scores);

cv::Rect2d boundsOf(const CaseRect& box, const Pose& pose) {
    const CasePoint centre = pose(box.centre());
    const double width = std::abs(pose.xx) * box.width + std::abs(pose.xy) * box.height;
    const double height = std::abs(pose.yx) * box.width + std::abs(pose.yy) * box.height;
    return {centre.x - width / 2, centre.y - height / 2, width, height};
}

Frame gridOver(const Picture& reference, const Picture& moving, const Pose& pose, double pixels) {
    const double scale = pose.scale();
    const double step = commonSize(reference, moving, scale) /
                        std::min(pixels, mostPixels(reference, moving, scale));
    const cv::Rect2d shared = boundsOf(reference.box, {}) & boundsOf(moving.box, pose.inverse());
    return Frame::over({shared.x, shared.y, shared.width, shared.height}, step * cell);
}

cv::Mat1f energyOf(const cv::Mat1f& texture) {
    cv::Mat1f energy;
    cv::sqrBoxFilter(texture, energy, CV_32F, {blockSide, blockSide}, {-1, -1}, true,
                     cv::BORDER_CONSTANT);
    return energy;
}

/// `moving` is padded by Block::reach.
Scores productsOver(const cv::Mat1f& reference, const cv::Mat1f& moving, cv::Point corner) {
    Scores products{};
    for (int y = 0; y < Block::side; ++y)
        for (int x = 0; x < Block::side; ++x) {
            std::array<float, cell> sums{};
            for (int row = 0; row < cell; ++row) {
                const float* fixed = reference[corner.y + row] + corner.x;
                const float* shifted = moving[corner.y + row + y] + corner.x + x;
                for (int column = 0; column < cell; ++column)
                    sums[column] += fixed[column] * shifted[column];
            }
            products[y * Block::side + x] = std::reduce(sums.begin(), sums.end());
        }
    return products;
}

/// The nearest matrix that has no negative eigenvalue.
cv::Matx22d withoutSaddle(const cv::Matx22d& m) {
    const double mean = (m(0, 0) + m(1, 1)) / 2;
    const double spread = std::hypot(m(0, 0) - mean, m(0, 1));
    if (mean >= spread)
        return m;
    if (mean + spread <= 0)
        return {};
    return (m - cv::Matx22d::eye() * (mean - spread)) * ((mean + spread) / (2 * spread));
}

} // namespace

std::optional<Match> Block::match(const cv::Vec2d& expected, double pull) const {
    cv::Point best;
    double highest = -std::numeric_limits<double>::infinity();
    for (int y = -reach; y <= reach; ++y)
        for (int x = -reach; x <= reach; ++x) {
            const cv::Vec2d away = cv::Vec2d(x, y) - expected;
            if (const double value = score(x, y) - pull * away.dot(away); value > highest) {
                highest = value;
                best = {x, y};
            }
        }
    if (std::max(std::abs(best.x), std::abs(best.y)) == reach)
        return {};

    const auto at = [&](int x, int y) -> double { return score(best.x + x, best.y + y); };
    const double peak = std::max(0.0, at(0, 0));
    const cv::Vec2d slope((at(1, 0) - at(-1, 0)) / 2, (at(0, 1) - at(0, -1)) / 2);
    const double twist = (at(1, -1) + at(-1, 1) - at(1, 1) - at(-1, -1)) / 4;
    const cv::Matx22d sharpness = withoutSaddle(
        {2 * at(0, 0) - at(1, 0) - at(-1, 0), twist, twist, 2 * at(0, 0) - at(0, 1) - at(0, -1)});
    const cv::Vec2d offset = (sharpness + cv::Matx22d::eye() * 0.005).solve(slope, cv::DECOMP_LU);
    return Match{
        {best.x + std::clamp(offset[0], -1.0, 1.0), best.y + std::clamp(offset[1], -1.0, 1.0)},
        sharpness * (peak / (1.1 - peak * peak))};
}

BlockMatcher::BlockMatcher(const Picture& reference, const Picture& moving, const Pose& pose,
                           double pixels)
    : reference_(reference), moving_(moving), grid_(gridOver(reference, moving, pose, pixels)),
      blocksOnSmaller_(std::min(reference.area, moving.area / std::abs(pose.determinant())) /
                       (grid_.step * grid_.step)) {
    frame_ = grid_.scaled(1.0 / cell);
    texture_ = textureOf(reference, frame_);
    energy_ = energyOf(texture_);
}

std::vector<Block> BlockMatcher::compare(const Warp& warp) const {
    const cv::Mat1f moving = textureOf(moving_, frame_.padded(Block::reach), warp);
    const cv::Mat1f movingEnergy = energyOf(moving);
    const cv::Rect nodes({}, grid_.size);
    std::vector<std::optional<Scores>> cells(nodes.area());
    const auto addCell = [&](Scores& sums, cv::Point node) {
        std::optional<Scores>& products = cells[node.y * nodes.width + node.x];
        if (!products)
            products = productsOver(texture_, moving, node * cell);
        std::ranges::transform(sums, *products, sums.begin(), std::plus());
    };

    std::vector<Block> blocks;
    for (int index = 0; index < nodes.area(); ++index) {
        const cv::Point node(index % nodes.width, index / nodes.width);
        const cv::Point middle = node * cell + cv::Point(cell / 2, cell / 2);
        const float energy = energy_(middle);
        if (energy < blank || movingEnergy(middle + cv::Point(Block::reach, Block::reach)) < blank)
            continue;
        const CasePoint place = grid_.at(node.x, node.y);
        Block block{node, reference_.isTissue(place) && moving_.isTissue(warp.toMoving(place))};
        for (int neighbour = 0; neighbour < 9; ++neighbour)
            if (const cv::Point other = node + cv::Point(neighbour % 3 - 1, neighbour / 3 - 1);
                nodes.contains(other))
                addCell(block.scores, other);
        for (int y = 0; y < Block::side; ++y)
            for (int x = 0; x < Block::side; ++x)
                block.scores[y * Block::side + x] /=
                    blockSide * blockSide *
                    std::sqrt((energy + blank) * (movingEnergy(middle + cv::Point(x, y)) + blank));
        blocks.push_back(block);
    }
    return blocks;
}

Evidence BlockMatcher::evidence(const std::vector<Block>& blocks) const {
    constexpr double agreeingPixels = 2;
    constexpr double chance =
        std::numbers::pi * agreeingPixels * agreeingPixels / (Block::side * Block::side);
    // Blocks overlap, so that only about one in four is a fresh look.
    constexpr double independentShare = 0.25;

    std::vector<double> misses;
    double correlation = 0;
    for (const Block& block : blocks) {
        if (!block.onTissue)
            continue;
        const std::optional<Match> match = block.match();
        misses.push_back(match ? cv::norm(match->shift) : Block::reach);
        correlation += block.score(0, 0);
    }
    if (misses.empty())
        return {.medianMicrons = Block::reach * step()};
    std::ranges::sort(misses);
    const auto count = static_cast<double>(misses.size());
    const double agreement =
        static_cast<double>(std::ranges::lower_bound(misses, agreeingPixels) - misses.begin()) /
        count;
    return {correlation / std::max(count, blocksOnSmaller_), agreement,
            (agreement - chance) * std::sqrt(count * independentShare / (chance * (1 - chance))),
            misses[misses.size() / 2] * step()};
}

double commonSize(const Picture& reference, const Picture& moving, double scale) {
    return std::min(reference.size(), moving.size() / scale);
}

double mostPixels(const Picture& reference, const Picture& moving, double scale) {
    return commonSize(reference, moving, scale) /
           std::max(reference.finestStep(), moving.finestStep() / scale);
}

} // namespace stainscope::align
