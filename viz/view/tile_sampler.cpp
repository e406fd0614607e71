#include "viz/view/tile_sampler.h"

#include "core/base/for_each_cpu.h"

#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

namespace stainscope {
namespace {

/// Positions on a level are fixed-point, with whole numbers at the middles of its pixels.
using Fixed = std::int64_t;
constexpr int fractionBits = 16;
constexpr int tileBits = fractionBits + 8;
constexpr Fixed one = Fixed{1} << fractionBits;
constexpr Fixed half = one / 2;
/// Below this within a tile, a position has all four of its pixels in that tile.
constexpr Fixed interior = (tileSide - 1) * one;
static_assert(tileSide == 1 << (tileBits - fractionBits));

using Levels = std::span<const VisibleTiles::Level>;

/// By a position's fraction in 256ths, the weights of the channels of two neighbouring pixels.
constexpr auto pairWeights = [] {
    std::array<std::array<std::uint16_t, 8>, 256> weights{};
    for (int fraction = 0; fraction < 256; ++fraction)
        for (int lane = 0; lane < 8; ++lane)
            weights[fraction][lane] = lane < 4 ? 256 - fraction : fraction;
    return weights;
}();

/// The left and the right pair of four pixels, blended downwards and weighted. They sum to 256
/// times the result.
inline cv::v_uint16x8 weighted(const uchar* topLeft, std::size_t stride, unsigned x, unsigned y) {
    const cv::v_uint16x8 top = cv::v_load_expand(topLeft);
    const cv::v_uint16x8 bottom = cv::v_load_expand(topLeft + stride);
    const cv::v_uint16x8 down = cv::v_setall_u16((y >> 8U) & 255U);
    const cv::v_uint16x8 sum =
        cv::v_add_wrap(cv::v_add_wrap(cv::v_shl<8>(top), cv::v_setall_u16(128)),
                       cv::v_mul_wrap(cv::v_sub_wrap(bottom, top), down));
    return cv::v_mul_wrap(cv::v_shr<8>(sum), cv::v_load(pairWeights[(x >> 8U) & 255U].data()));
}

inline void storeTwo(QRgb* out, const cv::v_uint16x8& first, const cv::v_uint16x8& second) {
    cv::v_rshr_pack_store<8>(
        reinterpret_cast<uchar*>(out),
        cv::v_add_wrap(cv::v_combine_low(first, second), cv::v_combine_high(first, second)));
}

inline QRgb finishOne(const cv::v_uint16x8& pairs) {
    std::array<QRgb, 2> twice{};
    storeTwo(twice.data(), pairs, pairs);
    return twice[0];
}

/// A straight walk through a tile, in fixed point.
struct Walk {
    unsigned x = 0;
    unsigned y = 0;
    unsigned dx = 0;
    unsigned dy = 0;
    /// In the tile's pixels: roughly where the walk for a few rows further down will pass.
    QPoint ahead;
};

/// Plain SSE2 runs several times slower after a library has left the AVX registers in use.
STAINSCOPE_FOR_EACH_CPU
void sampleInterior(const Tile& tile, std::span<QRgb> out, const Walk& walk, QRgb ground) {
    const uchar* bits = tile.pixels.constBits();
    const std::size_t stride = tile.pixels.bytesPerLine();
    const std::size_t ahead = walk.ahead.y() * stride + walk.ahead.x() * sizeof(QRgb);
    const auto at = [=](unsigned i, bool prefetches) {
        const unsigned x = walk.x + i * walk.dx;
        const unsigned y = walk.y + i * walk.dy;
        const std::size_t offset =
            (y >> fractionBits) * stride + (x >> fractionBits) * sizeof(QRgb);
        // The processor cannot foresee a slanting walk, and would mostly be waiting for memory.
        if (prefetches)
            __builtin_prefetch(bits + std::min(offset + ahead, tileSide * stride));
        return weighted(bits + offset, stride, x, y);
    };
    unsigned i = 0;
    for (; i + 1 < out.size(); i += 2)
        storeTwo(&out[i], at(i, true), at(i + 1, false));
    if (i < out.size())
        out[i] = finishOne(at(i, false));
    if (!tile.isOpaque)
        for (QRgb& pixel : out)
            pixel = over(pixel, ground);
}

QRgb pixelOf(const Tile& tile, int x, int y) {
    return reinterpret_cast<const QRgb*>(tile.pixels.constScanLine(y))[x];
}

/// For (x, y) within half a pixel of the edge of tile `own`, which fills in for missing neighbours.
QRgb sampleSeam(const VisibleTiles::Level& level, QPoint own, Fixed x, Fixed y) {
    std::array<QRgb, 4> four{};
    for (int i = 0; i < 4; ++i) {
        const auto px = static_cast<int>(x >> fractionBits) + i % 2;
        const auto py = static_cast<int>(y >> fractionBits) + i / 2;
        const Tile* tile = level.at(own.x() + (px >> 8), own.y() + (py >> 8));
        four[i] = tile ? pixelOf(*tile, px & 255, py & 255)
                       : pixelOf(*level.at(own.x(), own.y()), std::clamp(px, 0, tileSide - 1),
                                 std::clamp(py, 0, tileSide - 1));
    }
    return finishOne(weighted(reinterpret_cast<const uchar*>(four.data()), 2 * sizeof(QRgb),
                              static_cast<unsigned>(x), static_cast<unsigned>(y)));
}

/// How many of `count` positions, from `start` on, stay from 0 to below `limit`. The first does.
Fixed stepsWithin(Fixed start, Fixed step, Fixed limit, Fixed count) {
    const Fixed last = start + step * (count - 1);
    if (last >= limit)
        return (limit - 1 - start) / step + 1;
    return last < 0 ? start / -step + 1 : count;
}

/// `out` is the part of `run` that begins at `start`.
void sampleRun(Levels levels, std::span<QRgb> out, SlidePoint start, const PixelRun& run,
               QRgb ground) {
    if (levels.empty()) {
        std::ranges::fill(out, ground);
        return;
    }
    const VisibleTiles::Level& level = levels.front();
    const double toFixed = one / level.downsample;
    const SlidePoint step = run.step;
    const QPoint ahead(static_cast<int>(run.down.x * toFixed * 10 / one),
                       static_cast<int>(run.down.y * toFixed * 4 / one));
    const auto dx = static_cast<Fixed>(step.x * toFixed);
    const auto dy = static_cast<Fixed>(step.y * toFixed);
    for (Fixed done = 0, count = 0; done < std::ssize(out); done += count) {
        const SlidePoint here = start + step * static_cast<double>(done);
        const auto levelX = static_cast<Fixed>(here.x * toFixed);
        const auto levelY = static_cast<Fixed>(here.y * toFixed);
        const QPoint own(static_cast<int>(levelX >> tileBits),
                         static_cast<int>(levelY >> tileBits));
        const Fixed x = (levelX & (tileSide * one - 1)) - half;
        const Fixed y = (levelY & (tileSide * one - 1)) - half;
        const Fixed left = std::ssize(out) - done;

        const Tile* tile = level.at(own.x(), own.y());
        if (!tile) {
            count = stepsWithin(x + half, dx, tileSide * one,
                                stepsWithin(y + half, dy, tileSide * one, left));
            sampleRun(level.range.contains(own) ? levels.subspan(1) : Levels(),
                      out.subspan(done, count), here, run, ground);
        } else if (x < 0 || y < 0 || x >= interior || y >= interior) {
            count = 1;
            out[done] = over(sampleSeam(level, own, x, y), ground);
        } else {
            count = stepsWithin(x, dx, interior, stepsWithin(y, dy, interior, left));
            sampleInterior(*tile, out.subspan(done, count), Walk(x, y, dx, dy, ahead), ground);
        }
    }
}

} // namespace

QImage sampleTiles(const VisibleTiles& tiles, const PixelMesh& mesh, QRgb ground) {
    QImage picture(mesh.size(), QImage::Format_RGB32);
    auto* pixels = reinterpret_cast<QRgb*>(picture.bits());
    const std::size_t width = picture.width();
    mesh.forEachRun([&](const PixelRun& run) {
        sampleRun(tiles.levels(), std::span(pixels + run.y * width + run.x, run.count), run.start,
                  run, ground);
    });
    return picture;
}

} // namespace stainscope
