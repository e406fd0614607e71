#pragma once

#include "core/base/progress.h"
#include "core/slide/display_colour.h"
#include "core/slide/slide.h"
#include "core/slide/tile_cache.h"

#include <QRect>

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

namespace stainscope {

struct TileLevel {
    double downsample = 1;
    /// The columns and rows that touch the scanned part of the slide.
    QRect tiles;
    /// The slide's own level. Empty if this one is made by halving the one before.
    std::optional<int> stored;
};

/// Whether the slide's colour profile is applied. Stains are separated without it.
enum class TileColours { ForDisplay, AsStored };

/// A slide as equal tiles for display, on levels about a factor of two apart whatever levels the
/// file has. Safe on any thread.
class TileSource {
public:
    TileSource(std::shared_ptr<const Slide> slide, std::shared_ptr<TileCache> cache,
               TileColours colours = TileColours::ForDisplay);

    /// Finest first, down to a level that is at most a tile wide and high.
    [[nodiscard]] const std::vector<TileLevel>& levels() const { return levels_; }
    /// The coarsest level that looks sharp when one pixel of the output covers this many of the
    /// slide's.
    [[nodiscard]] int levelFor(double slidePixelsPerPixel) const;
    /// The columns and rows of the level's tiles that touch `area`.
    [[nodiscard]] QRect tilesIn(int level, const SlideRect& area) const;

    /// Never waits for the file. Null if the tile has not been loaded.
    [[nodiscard]] std::shared_ptr<const Tile> cached(TileKey key) const;
    /// A tile that cannot be read comes back hatched, and is counted.
    std::shared_ptr<const Tile> load(TileKey key, const Progress& progress = {});

    /// Among those that have been asked for.
    [[nodiscard]] std::size_t damagedTileCount() const;

private:
    QImage read(TileKey key, int storedLevel);
    QImage halve(TileKey key, const Progress& progress);

    std::shared_ptr<const Slide> slide_;
    std::shared_ptr<TileCache> cache_;
    std::uint64_t owner_;
    std::vector<TileLevel> levels_;

    TileColours colours_;
    /// Made on the first read, which is not on the window's thread.
    DisplayColour colour_;
    std::once_flag colourOnce_;

    mutable std::mutex damageMutex_;
    std::set<TileKey> damaged_;
};

} // namespace stainscope
