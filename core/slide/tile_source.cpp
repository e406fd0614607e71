#include "core/slide/tile_source.h"

#include "core/base/error.h"
#include "core/slide/image_mat.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace stainscope {
namespace {

QImage blankTile() {
    QImage image(tileSide, tileSide, QImage::Format_ARGB32_Premultiplied);
    image.fill(0);
    return image;
}

/// Amber and black stripes, which no stain looks like.
QImage damageMark() {
    QImage image = blankTile();
    for (int y = 0; y < tileSide; ++y)
        for (int x = 0; x < tileSide; ++x)
            image.setPixel(x, y, (x + y) % 32 < 16 ? qRgb(255, 176, 0) : qRgb(48, 48, 48));
    return image;
}

bool isOpaque(const QImage& image) {
    QRgb common = ~QRgb{0};
    for (int y = 0; y < tileSide; ++y)
        for (const QRgb pixel :
             std::span(reinterpret_cast<const QRgb*>(image.constScanLine(y)), tileSide))
            common &= pixel;
    return qAlpha(common) == 255;
}

/// Rows that lie a power of two apart crowd each other out of the processor's cache when a turned
/// view walks across them.
QImage withPaddedRows(const QImage& image) {
    auto* wider = new QImage(image.copy(0, 0, tileSide + 16, tileSide));
    return {wider->bits(),
            tileSide,
            tileSide,
            wider->bytesPerLine(),
            wider->format(),
            [](void* owner) { delete static_cast<QImage*>(owner); },
            wider};
}

QRect tilesTouching(const SlideRect& area, double downsample) {
    const auto index = [&](double position) {
        return static_cast<int>(std::floor(std::clamp(position / downsample / tileSide, -1., 1e8)));
    };
    constexpr double inset = 1e-3;
    return {QPoint(index(area.x), index(area.y)),
            QPoint(index(area.x + area.width - inset), index(area.y + area.height - inset))};
}

std::vector<TileLevel> levelsOf(const SlideInfo& info) {
    std::vector<TileLevel> levels;
    const auto add = [&](double downsample, std::optional<int> stored) {
        levels.push_back({downsample, tilesTouching(info.bounds, downsample), stored});
    };
    for (int stored = 0; stored < std::ssize(info.levels); ++stored) {
        const double downsample = info.levels[stored].downsample;
        while (!levels.empty() && downsample > 2.5 * levels.back().downsample)
            add(2 * levels.back().downsample, {});
        add(downsample, stored);
    }
    while (std::max(info.bounds.width, info.bounds.height) > tileSide * levels.back().downsample)
        add(2 * levels.back().downsample, {});
    return levels;
}

} // namespace

TileSource::TileSource(std::shared_ptr<const Slide> slide, std::shared_ptr<TileCache> cache,
                       TileColours colours)
    : slide_(std::move(slide)), cache_(std::move(cache)), owner_(cache_->newOwner()),
      levels_(levelsOf(slide_->info())), colours_(colours) {}

int TileSource::levelFor(double slidePixelsPerPixel) const {
    // Enlarging a little does not show, and saves a third of the tiles.
    constexpr double allowedEnlargement = 1.2;
    int level = 0;
    while (level + 1 < std::ssize(levels_) &&
           levels_[level + 1].downsample <= slidePixelsPerPixel * allowedEnlargement)
        ++level;
    return level;
}

QRect TileSource::tilesIn(int level, const SlideRect& area) const {
    return tilesTouching(area, levels_[level].downsample) & levels_[level].tiles;
}

std::shared_ptr<const Tile> TileSource::cached(TileKey key) const {
    return cache_->find(owner_, key);
}

std::shared_ptr<const Tile> TileSource::load(TileKey key, const Progress& progress) {
    if (auto tile = cached(key))
        return tile;
    progress.throwIfCancelled();
    const std::optional<int> stored = levels_[key.level].stored;
    const QImage pixels = stored ? read(key, *stored) : halve(key, progress);
    auto tile = std::make_shared<const Tile>(withPaddedRows(pixels), isOpaque(pixels));
    cache_->insert(owner_, key, tile);
    return tile;
}

std::size_t TileSource::damagedTileCount() const {
    const std::scoped_lock lock(damageMutex_);
    return damaged_.size();
}

QImage TileSource::read(TileKey key, int storedLevel) {
    if (colours_ == TileColours::ForDisplay)
        std::call_once(colourOnce_, [this] { colour_ = DisplayColour(slide_->info().iccProfile); });
    try {
        return colour_.toSrgb(slide_->read(
            storedLevel, {key.column * tileSide, key.row * tileSide, tileSide, tileSide}));
    } catch (const Error&) {
        const std::scoped_lock lock(damageMutex_);
        damaged_.insert(key);
        return damageMark();
    }
}

QImage TileSource::halve(TileKey key, const Progress& progress) {
    constexpr int half = tileSide / 2;
    QImage image = blankTile();
    const cv::Mat whole = asWritableMat(image);
    for (const QPoint quarter : {QPoint(0, 0), QPoint(1, 0), QPoint(0, 1), QPoint(1, 1)}) {
        const TileKey finer{key.level - 1, 2 * key.column + quarter.x(), 2 * key.row + quarter.y()};
        if (!levels_[finer.level].tiles.contains(finer.column, finer.row))
            continue;
        const auto tile = load(finer, progress);
        cv::Mat to = whole({quarter.x() * half, quarter.y() * half, half, half});
        cv::resize(asMat(tile->pixels), to, to.size(), 0, 0, cv::INTER_AREA);
    }
    return image;
}

} // namespace stainscope
