#pragma once

#include "core/pipeline/case_slides.h"
#include "core/slide/tile_loader.h"
#include "viz/view/visible_tiles.h"

#include <QObject>
#include <QTimer>

#include <atomic>
#include <memory>
#include <vector>

namespace stainscope {

/// Gives each frame the tiles that are at hand, and has the missing ones loaded.
class ScreenTiles : public QObject {
    Q_OBJECT

public:
    ScreenTiles();

    void setSlides(const CaseSlides& slides, bool isNewCase);

    /// Only slides that have a colour profile are read again.
    void setColours(const CaseSlides& slides, TileColours colours);

    /// Keeps the cache large enough for a frame of this size, or its tiles would evict each other.
    void setFrameSize(QSize pixels);

    /// `delay` is added to the ranks of its missing tiles.
    VisibleTiles take(std::size_t slide, const PixelMesh& mesh, double delay = 0);
    /// Asks for what the frame lacked, and drops what earlier frames asked for.
    void endFrame();

    /// Whether the last frame lacked any tile.
    [[nodiscard]] bool isLoading() const { return isLoading_; }
    [[nodiscard]] std::size_t damagedTileCount(std::size_t slide) const;

Q_SIGNALS:
    /// At most once a frame.
    void tilesArrived();

private:
    std::shared_ptr<TileCache> cache_;
    TileColours colours_ = TileColours::ForDisplay;
    /// By slide. Null for one without pixels.
    std::vector<std::shared_ptr<TileSource>> sources_;
    /// Of the frame that is being painted, and of the one before.
    std::vector<TileRequest> requests_;
    std::vector<TileRequest> lastRequests_;
    bool isLoading_ = false;

    QTimer handOver_;
    QTimer arrivals_;
    std::atomic<bool> hasNews_ = false;
    TileLoader loader_;
};

} // namespace stainscope
