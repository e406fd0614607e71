#include "core/slide/readers/tiled_slide.h"

#include "core/slide/image_mat.h"
#include "core/slide/readers/slide_facts.h"

namespace stainscope {

QImage TiledSlide::read(int level, const QRect& area) const {
    const SlideLevel& size = info_.levels.at(level);
    const QRect whole(0, 0, size.width, size.height);
    const QRect inside = area & whole;
    const QSize step = tileSize(level);
    const QPoint first(inside.x() / step.width() * step.width(),
                       inside.y() / step.height() * step.height());

    QImage image;
    const auto canvas = [&]() -> QImage& {
        if (image.isNull()) {
            image = QImage(area.size(), slidePixelFormat);
            image.fill(0);
        }
        return image;
    };
    for (int y = first.y(); y <= inside.bottom(); y += step.height())
        for (int x = first.x(); x <= inside.right(); x += step.width()) {
            const QRect place = QRect({x, y}, step) & whole;
            const QRect part = place & inside;
            // The next patch will want the rest of a tile. Who reads whole tiles keeps their own.
            QImage tile = part == place && !size.isComputed ? makeTile(level, place)
                                                            : cachedTile(level, place);
            if (tile.isNull())
                continue;
            if (place == area)
                return tile;
            asMat(tile)(toCv(part.translated(-place.topLeft())))
                .copyTo(asWritableMat(canvas())(toCv(part.translated(-area.topLeft()))));
        }
    return canvas();
}

QImage TiledSlide::cachedTile(int level, const QRect& area) const {
    const std::pair key(level, area.topLeft());
    if (const std::scoped_lock lock(mutex_); const QImage* tile = recent_.object(key))
        return *tile;
    QImage tile = makeTile(level, area);
    const std::scoped_lock lock(mutex_);
    recent_.insert(key, new QImage(tile), tile.sizeInBytes() + 1024);
    return tile;
}

} // namespace stainscope
