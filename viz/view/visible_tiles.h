#pragma once

#include "core/slide/tile_loader.h"
#include "viz/view/pixel_mesh.h"

#include <memory>
#include <vector>

namespace stainscope {

/// The tiles under one picture: those of the level that suits it, and coarser ones to stand in
/// where they are missing. It holds them, so the cache cannot take them away while it is painted.
class VisibleTiles {
public:
    struct Level {
        double downsample = 1;
        /// The columns and rows in `tiles`. Nothing beyond them is both scanned and in view.
        QRect range;
        std::vector<std::shared_ptr<const Tile>> tiles;

        [[nodiscard]] std::size_t indexOf(int column, int row) const {
            return static_cast<std::size_t>(row - range.y()) * range.width() + column - range.x();
        }
        [[nodiscard]] const Tile* at(int column, int row) const {
            const bool isIn = column >= range.left() && column <= range.right() &&
                              row >= range.top() && row <= range.bottom();
            return isIn ? tiles[indexOf(column, row)].get() : nullptr;
        }
    };

    /// Takes what the cache has, and never waits for the file.
    VisibleTiles(std::shared_ptr<TileSource> source, const PixelMesh& mesh);

    /// The suitable level first. Empty if nothing of the slide is in view.
    [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }

    /// What is missing: first a few coarse tiles that cover it all, then from the centre outwards.
    [[nodiscard]] std::vector<TileRequest> requests() const;
    /// Waits for the file.
    void loadMissing(const Progress& progress);

private:
    [[nodiscard]] std::vector<TileRequest> missing(std::size_t index) const;

    std::shared_ptr<TileSource> source_;
    std::vector<PixelMesh::Block> blocks_;
    QPointF centre_;
    int finest_;
    std::vector<Level> levels_;
};

} // namespace stainscope
