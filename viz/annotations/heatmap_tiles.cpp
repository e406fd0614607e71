#include "viz/annotations/heatmap_tiles.h"

#include <cmath>

namespace stainscope {

std::vector<Annotation> heatmapTiles(const Heatmap& heatmap, const CasePatches& patches,
                                     std::size_t slide) {
    const PatchGrid& grid = patches.grids.at(slide);
    const std::size_t firstNode = patches.firstNode(slide);
    const std::string title = heatmap.title.toStdString();
    std::vector<Annotation> tiles;
    for (std::size_t patch = 0; patch < grid.corners.size(); ++patch) {
        const double raw = heatmap.values.at(firstNode + patch);
        if (std::isnan(raw))
            continue;
        const double scaled = heatmap.scaled(raw);
        tiles.push_back({.roi = Roi::inBox(Roi::Kind::Rectangle, grid.patch(patch)),
                         .ownColour = heatmap.colourOf(scaled).rgb() & 0xffffff,
                         .role = Annotation::Role::Tile,
                         .measurements = {{title, raw}, {title + " (scaled)", scaled}}});
    }
    return tiles;
}

} // namespace stainscope
