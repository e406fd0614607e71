#pragma once

#include "core/slide/slide.h"

#include <QCache>

#include <mutex>

namespace stainscope {

/// Puts any area together from whole tiles.
class TiledSlide : public Slide {
public:
    [[nodiscard]] const SlideInfo& info() const final { return info_; }
    [[nodiscard]] QImage read(int level, const QRect& area) const override;

protected:
    TiledSlide(SlideInfo info, qsizetype cacheBytes)
        : info_(std::move(info)), recent_(cacheBytes) {}

    [[nodiscard]] virtual QSize tileSize(int level) const = 0;
    /// `area` is the tile, cut off at the edge of the level. Null means transparent.
    [[nodiscard]] virtual QImage makeTile(int level, const QRect& area) const = 0;

private:
    [[nodiscard]] QImage cachedTile(int level, const QRect& area) const;

    SlideInfo info_;
    mutable std::mutex mutex_;
    mutable QCache<std::pair<int, QPoint>, QImage> recent_;
};

} // namespace stainscope
