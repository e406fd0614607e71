#pragma once

#include <QCache>
#include <QImage>

#include <cstdint>
#include <memory>
#include <mutex>

namespace stainscope {

constexpr int tileSide = 256;

struct TileKey {
    /// An index into TileSource::levels().
    int level = 0;
    int column = 0;
    int row = 0;

    friend auto operator<=>(const TileKey&, const TileKey&) = default;
};

struct Tile {
    /// `tileSide` square, premultiplied ARGB in display colours.
    QImage pixels;
    bool isOpaque = false;
};

/// The tiles that were used last, of any number of slides. Safe on any thread.
class TileCache {
public:
    explicit TileCache(qsizetype maxBytes);

    /// A number that tells one slide's tiles from all others.
    std::uint64_t newOwner();

    /// Null if the tile is not here.
    std::shared_ptr<const Tile> find(std::uint64_t owner, TileKey key);
    void insert(std::uint64_t owner, TileKey key, std::shared_ptr<const Tile> tile);

    void setMaxBytes(qsizetype maxBytes);
    [[nodiscard]] qsizetype bytes() const;

private:
    struct Entry {
        std::uint64_t owner = 0;
        TileKey key;

        friend bool operator==(const Entry&, const Entry&) = default;
        friend std::size_t qHash(const Entry& entry, std::size_t seed) {
            return qHashMulti(seed, entry.owner, entry.key.level, entry.key.column, entry.key.row);
        }
    };

    mutable std::mutex mutex_;
    QCache<Entry, std::shared_ptr<const Tile>> tiles_;
    std::uint64_t owners_ = 0;
};

} // namespace stainscope
