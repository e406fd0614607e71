#include "viz/nuclei/nucleus_cells.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

constexpr int stride = PixelMesh::largestBlock;

/// Paints marks into the codes of a band, which is small enough for its view to be rigid.
class BandPainter {
public:
    BandPainter(std::span<const PixelRun> band, std::uint8_t* codes, double radius)
        : top_(band.front()), lines_(static_cast<int>(band.size())), codes_(codes), radius_(radius),
          toPixels_(Affine<ScreenSpace, SlideSpace>{top_.step.x, top_.down.x, top_.start.x,
                                                    top_.step.y, top_.down.y, top_.start.y}
                        .inverse()),
          pixelRadius_(radius * toPixels_.scale()),
          squareReach_(radius * (std::abs(toPixels_.yx) + std::abs(toPixels_.yy))) {}

    /// Holds the centre of every mark that reaches the band.
    [[nodiscard]] SlideRect reach() const {
        const SlidePoint across = top_.step * (top_.count - 1);
        const SlidePoint down = top_.down * (lines_ - 1);
        return {top_.start.x + std::min(across.x, 0.) + std::min(down.x, 0.) - radius_,
                top_.start.y + std::min(across.y, 0.) + std::min(down.y, 0.) - radius_,
                std::abs(across.x) + std::abs(down.x) + 2 * radius_,
                std::abs(across.y) + std::abs(down.y) + 2 * radius_};
    }

    void disc(SlidePoint centre, std::uint8_t code) const {
        fill(centre, pixelRadius_, code, [&](double below) {
            const double half =
                std::sqrt(std::max(0., pixelRadius_ * pixelRadius_ - below * below));
            return std::pair(-half, half);
        });
    }

    /// Upright on the slide.
    void square(SlidePoint centre, std::uint8_t code) const {
        fill(centre, squareReach_, code, [&](double below) {
            const double middleX = -top_.down.x * below * perStep_.x;
            const double middleY = -top_.down.y * below * perStep_.y;
            const double halfX = radius_ * std::abs(perStep_.x);
            const double halfY = radius_ * std::abs(perStep_.y);
            return std::pair(std::max(middleX - halfX, middleY - halfY),
                             std::min(middleX + halfX, middleY + halfY));
        });
    }

private:
    /// The first pixel at or past `position`, within 0 to `count`.
    static int pixelFrom(double position, int count) {
        return count - static_cast<int>(count - std::clamp<double>(position, 0, count));
    }

    /// `spanAt` gives a line's ends from the centre, for its distance below the centre.
    void fill(SlidePoint centre, double reach, std::uint8_t code, const auto& spanAt) const {
        const ScreenPoint middle = toPixels_(centre);
        const int endLine = pixelFrom(middle.y + reach, lines_);
        for (int line = pixelFrom(middle.y - reach, lines_); line < endLine; ++line) {
            const auto [left, right] = spanAt(line - middle.y);
            std::uint8_t* row = codes_ + line * stride;
            const int end = pixelFrom(middle.x + right, top_.count);
            for (int x = pixelFrom(middle.x + left, top_.count); x < end; ++x)
                row[x] = std::max(row[x], code);
        }
    }

    static double reciprocal(double value) { return std::abs(value) < 1e-9 ? 1e9 : 1 / value; }

    PixelRun top_;
    int lines_;
    std::uint8_t* codes_;
    double radius_;
    /// With the middle of the first pixel at (0, 0).
    Affine<SlideSpace, ScreenSpace> toPixels_;
    double pixelRadius_;
    double squareReach_;
    SlidePoint perStep_{reciprocal(top_.step.x), reciprocal(top_.step.y)};
};

} // namespace

NucleusCells::NucleusCells(std::span<const SlidePoint> points, SlidePoint offset,
                           std::span<const std::uint8_t> codes, Look look)
    : look_(look) {
    unindexed_.reserve(points.size());
    for (const auto& [point, code] : std::views::zip(points, codes))
        unindexed_.push_back({static_cast<float>(point.x + offset.x),
                              static_cast<float>(point.y + offset.y), static_cast<float>(code)});
}

std::vector<NucleusCells::Mark> NucleusCells::merged(std::span<const Mark> marks,
                                                     double side) const {
    const auto snapped = [side](float position) {
        return static_cast<float>((std::floor(position / side) + 0.5) * side);
    };
    std::vector<Mark> squares(marks.begin(), marks.end());
    for (Mark& mark : squares)
        mark = {snapped(mark.x), snapped(mark.y), mark.code, mark.count};
    const PointIndex<Mark> sorted(squares, side);

    std::vector<Mark> result;
    const auto coincide = [](const Mark& a, const Mark& b) { return a.x == b.x && a.y == b.y; };
    for (const auto parts : sorted.items() | std::views::chunk_by(coincide)) {
        Mark& whole = result.emplace_back(parts.front().x, parts.front().y, 0, 0);
        // Boyer and Moore's vote, which finds a code that holds the majority.
        float lead = 0;
        for (const Mark& part : parts) {
            whole.count += part.count;
            if (look_.summary == Summary::Mean) {
                whole.code += (part.code - whole.code) * part.count / whole.count;
                continue;
            }
            lead += part.code == whole.code ? part.count : -part.count;
            if (lead < 0) {
                whole.code = part.code;
                lead = -lead;
            }
        }
    }
    return result;
}

void NucleusCells::buildLevels() const {
    constexpr std::size_t levelCount = 14;
    const double firstSide = 4 * look_.nucleusRadius;
    levels_.push_back({{std::exchange(unindexed_, {}), 2 * firstSide}, look_.markRadius});
    for (double side = firstSide; levels_.size() < levelCount; side *= 2)
        levels_.push_back({{merged(levels_.back().marks.items(), side), 2 * side}, side / 2});
}

void NucleusCells::codesAlong(const PixelRun& run, std::uint8_t* codes) const {
    codesIn({&run, 1}, codes);
}

void NucleusCells::codesIn(std::span<const PixelRun> band, std::uint8_t* codes) const {
    std::call_once(isBuilt_, &NucleusCells::buildLevels, this);
    for (std::size_t line = 0; line < band.size(); ++line)
        std::fill_n(codes + line * stride, band.front().count, 0);

    // Rounded, so that all the bands of a picture choose alike.
    const double scale = static_cast<float>(distance({}, band.front().step));
    auto level = levels_.begin();
    if (!showsSingleNuclei(scale))
        level = std::ranges::lower_bound(level + 1, levels_.end() - 1, 1.25 * scale, {},
                                         &Level::radius);

    const BandPainter painter(band, codes, std::max(level->radius, scale));
    const bool isDisc = level == levels_.begin() && look_.shape == Shape::Disc;
    level->marks.forEachIn(painter.reach(), [&](const Mark& mark) {
        const auto code = static_cast<std::uint8_t>(qRound(mark.code));
        if (isDisc)
            painter.disc({mark.x, mark.y}, code);
        else
            painter.square({mark.x, mark.y}, code);
    });
}

} // namespace stainscope
