#include "core/slide/tile_cache.h"

#include <utility>

namespace stainscope {

TileCache::TileCache(qsizetype maxBytes) : tiles_(maxBytes) {}

std::uint64_t TileCache::newOwner() {
    const std::scoped_lock lock(mutex_);
    return ++owners_;
}

std::shared_ptr<const Tile> TileCache::find(std::uint64_t owner, TileKey key) {
    const std::scoped_lock lock(mutex_);
    const auto* tile = tiles_.object({owner, key});
    return tile ? *tile : nullptr;
}

void TileCache::insert(std::uint64_t owner, TileKey key, std::shared_ptr<const Tile> tile) {
    const qsizetype cost = tile->pixels.sizeInBytes();
    const std::scoped_lock lock(mutex_);
    tiles_.insert({owner, key}, new std::shared_ptr<const Tile>(std::move(tile)), cost);
}

void TileCache::setMaxBytes(qsizetype maxBytes) {
    const std::scoped_lock lock(mutex_);
    tiles_.setMaxCost(maxBytes);
}

qsizetype TileCache::bytes() const {
    const std::scoped_lock lock(mutex_);
    return tiles_.totalCost();
}

} // namespace stainscope
