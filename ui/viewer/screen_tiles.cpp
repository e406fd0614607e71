#include "ui/viewer/screen_tiles.h"

#include <QThread>

#include <algorithm>
#include <utility>

namespace stainscope {
namespace {

constexpr qsizetype leastCacheBytes = 192 << 20;
/// Two stains in a pane, turned, at the finest that a level is used, with their stand-ins.
constexpr qsizetype cacheBytesAPixel = 40;

} // namespace

ScreenTiles::ScreenTiles()
    : cache_(std::make_shared<TileCache>(leastCacheBytes)),
      loader_(std::clamp(QThread::idealThreadCount() - 1, 2, 6), [this] { hasNews_ = true; }) {
    // Woken only once the frame is on the screen, the loaders do not take its core from it.
    handOver_.setSingleShot(true);
    handOver_.callOnTimeout([this] { loader_.want(std::exchange(lastRequests_, {})); });
    arrivals_.setInterval(16);
    connect(&arrivals_, &QTimer::timeout, this, [this] {
        if (hasNews_.exchange(false))
            Q_EMIT tilesArrived();
    });
}

void ScreenTiles::setSlides(const CaseSlides& slides, bool isNewCase) {
    if (isNewCase) {
        lastRequests_.clear();
        handOver_.start(0);
        sources_.assign(slides.slides.size(), nullptr);
    }
    for (std::size_t index = 0; index < sources_.size(); ++index)
        if (const auto& slide = slides.slides[index].slide; slide && !sources_[index])
            sources_[index] = std::make_shared<TileSource>(slide, cache_, colours_);
}

void ScreenTiles::setColours(const CaseSlides& slides, TileColours colours) {
    if (std::exchange(colours_, colours) == colours)
        return;
    for (std::size_t index = 0; index < sources_.size(); ++index)
        if (const auto& slide = slides.slides[index].slide;
            slide && !slide->info().iccProfile.isEmpty())
            sources_[index] = std::make_shared<TileSource>(slide, cache_, colours_);
}

void ScreenTiles::setFrameSize(QSize pixels) {
    cache_->setMaxBytes(
        std::max(leastCacheBytes, cacheBytesAPixel * pixels.width() * pixels.height()));
}

VisibleTiles ScreenTiles::take(std::size_t slide, const PixelMesh& mesh, double delay) {
    VisibleTiles tiles(sources_[slide], mesh);
    for (TileRequest& request : tiles.requests()) {
        request.rank += delay;
        requests_.push_back(std::move(request));
    }
    return tiles;
}

void ScreenTiles::endFrame() {
    isLoading_ = !requests_.empty();
    lastRequests_ = std::exchange(requests_, {});
    handOver_.start(0);
    // Restarting it means that a moving view is never painted an extra time for its tiles.
    if (isLoading_)
        arrivals_.start();
    else
        arrivals_.stop();
}

std::size_t ScreenTiles::damagedTileCount(std::size_t slide) const {
    return sources_[slide] ? sources_[slide]->damagedTileCount() : 0;
}

} // namespace stainscope
