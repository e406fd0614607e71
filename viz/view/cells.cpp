#include "viz/view/cells.h"

#include "core/base/for_each_cpu.h"
#include "viz/view/shapes.h"
#include "viz/view/tile_sampler.h"

#include <QColor>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stainscope {
namespace {

QRgb premultiplied(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(std::clamp(opacity, 0., 1.)));
    return qPremultiply(colour.rgba());
}

STAINSCOPE_FOR_EACH_CPU
void layOver(std::span<const QRgb> colours, QRgb* pixels) {
    for (std::size_t i = 0; i < colours.size(); ++i)
        pixels[i] = over(colours[i], pixels[i]);
}

} // namespace

void Cells::codesIn(std::span<const PixelRun> band, std::uint8_t* codes) const {
    for (std::size_t line = 0; line < band.size(); ++line)
        codesAlong(band[line], codes + line * PixelMesh::largestBlock);
}

RasterCells::RasterCells(QImage codes, const SlideRect& area)
    : codes_(std::move(codes)), area_(area) {}

void RasterCells::codesAlong(const PixelRun& run, std::uint8_t* codes) const {
    constexpr unsigned fractionBits = 32;
    constexpr double one = std::uint64_t{1} << fractionBits;
    const std::uint64_t columns = codes_.width();
    const std::uint64_t rows = codes_.height();
    const double across = one * static_cast<double>(columns) / area_.width;
    const double down = one * static_cast<double>(rows) / area_.height;
    // Unsigned, so that a position before the first cell wraps round to beyond the last.
    const auto fixed = [](double value) {
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
    };
    std::uint64_t x = fixed((run.start.x - area_.x) * across);
    std::uint64_t y = fixed((run.start.y - area_.y) * down);
    const std::uint64_t dx = fixed(run.step.x * across);
    const std::uint64_t dy = fixed(run.step.y * down);

    const uchar* bits = codes_.constBits();
    const std::uint64_t stride = codes_.bytesPerLine();
    const auto codeAt = [&](std::uint64_t column, std::uint64_t row) -> std::uint8_t {
        return column < columns && row < rows ? bits[row * stride + column] : 0;
    };
    const std::uint64_t last = run.count - 1;
    if (((x ^ (x + last * dx)) | (y ^ (y + last * dy))) >> fractionBits == 0) {
        std::fill_n(codes, run.count, codeAt(x >> fractionBits, y >> fractionBits));
        return;
    }
    for (std::uint8_t& code : std::span(codes, run.count)) {
        code = codeAt(x >> fractionBits, y >> fractionBits);
        x += dx;
        y += dy;
    }
}

PatchCells::PatchCells(const PatchGrid& grid, std::span<const std::uint8_t> codes)
    : side_(grid.side), area_(boxAround(grid.corners)) {
    area_.width += side_;
    area_.height += side_;
    if (!fillLattice(grid, codes))
        fillBuckets(grid, codes);
}

bool PatchCells::fillLattice(const PatchGrid& grid, std::span<const std::uint8_t> codes) {
    constexpr double mostCellsASide = 8192;
    if (std::max(area_.width, area_.height) > mostCellsASide * side_)
        return false;
    QImage raster(qRound(area_.width / side_), qRound(area_.height / side_),
                  QImage::Format_Grayscale8);
    raster.fill(0);
    for (std::size_t i = 0; i < codes.size(); ++i) {
        const SlidePoint offset = grid.corners[i] - SlidePoint{area_.x, area_.y};
        const int column = qRound(offset.x / side_);
        const int row = qRound(offset.y / side_);
        if (std::abs(offset.x - column * side_) + std::abs(offset.y - row * side_) > 0.01)
            return false;
        raster.scanLine(row)[column] = codes[i];
    }
    lattice_ = RasterCells(raster, area_);
    return true;
}

void PatchCells::fillBuckets(const PatchGrid& grid, std::span<const std::uint8_t> codes) {
    constexpr double mostBucketsASide = 512;
    bucketSide_ = std::max(side_, std::max(area_.width, area_.height) / mostBucketsASide);
    const auto bucketOf = [&](double offset) {
        return static_cast<std::size_t>(offset / bucketSide_);
    };
    bucketColumns_ = bucketOf(area_.width) + 2;
    buckets_.resize(bucketColumns_ * (bucketOf(area_.height) + 2));
    for (std::size_t i = 0; i < codes.size(); ++i) {
        const SlidePoint offset = grid.corners[i] - SlidePoint{area_.x, area_.y};
        for (auto row = bucketOf(offset.y); row <= bucketOf(offset.y + side_); ++row)
            for (auto column = bucketOf(offset.x); column <= bucketOf(offset.x + side_); ++column)
                buckets_[row * bucketColumns_ + column].push_back(
                    {grid.patch(i).centre(), codes[i]});
    }
}

std::uint8_t PatchCells::codeInBuckets(SlidePoint point) const {
    if (!area_.contains(point))
        return 0;
    const auto column = static_cast<std::size_t>((point.x - area_.x) / bucketSide_);
    const auto row = static_cast<std::size_t>((point.y - area_.y) / bucketSide_);
    std::uint8_t code = 0;
    double nearest = side_ / 2;
    for (const Member& member : buckets_[row * bucketColumns_ + column]) {
        const SlidePoint offset = point - member.centre;
        const double away = std::max(std::abs(offset.x), std::abs(offset.y));
        if (away <= nearest) {
            nearest = away;
            code = member.code;
        }
    }
    return code;
}

void PatchCells::codesAlong(const PixelRun& run, std::uint8_t* codes) const {
    if (buckets_.empty()) {
        lattice_.codesAlong(run, codes);
        return;
    }
    for (int i = 0; i < run.count; ++i)
        codes[i] = codeInBuckets(run.start + run.step * i);
}

void Tints::set(int code, QColor colour, double opacity) {
    plain[code] = onLines[code] = premultiplied(colour, opacity);
}

void Tints::hatch(int code, QColor colour, double opacity) {
    onLines[code] = premultiplied(colour, opacity);
}

void tintCells(QImage& picture, const PixelMesh& mesh, const Cells& cells, const Tints& tints,
               double pixelsPerPoint) {
    const int lineWidth = std::max(1, qRound(pixelsPerPoint));
    const int period = 8 * lineWidth;
    auto* pixels = reinterpret_cast<QRgb*>(picture.bits());
    const std::size_t width = picture.width();
    constexpr std::size_t bandHeight = PixelMesh::largestBlock / 2;
    std::vector<PixelRun> band;
    std::array<std::uint8_t, bandHeight * PixelMesh::largestBlock> bandCodes{};
    std::array<QRgb, PixelMesh::largestBlock> colours{};
    const auto tintBand = [&] {
        cells.codesIn(band, bandCodes.data());
        const std::uint8_t* codes = bandCodes.data();
        for (const PixelRun& run : band) {
            const int count = run.count;
            for (int i = 0; i < count; ++i)
                colours[i] = tints.plain[codes[i]];
            for (int line = -((run.x + run.y) % period); line < count; line += period)
                for (int i = std::max(line, 0); i < std::min(line + lineWidth, count); ++i)
                    colours[i] = tints.onLines[codes[i]];
            layOver(std::span(colours).first(count), pixels + run.y * width + run.x);
            codes += PixelMesh::largestBlock;
        }
        band.clear();
    };
    mesh.forEachRun([&](const PixelRun& run) {
        band.push_back(run);
        if (band.size() == bandHeight || run.y == picture.height() - 1)
            tintBand();
    });
}

} // namespace stainscope
