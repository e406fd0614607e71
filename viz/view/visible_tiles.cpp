#include "viz/view/visible_tiles.h"

#include <QLineF>

#include <algorithm>
#include <map>
#include <utility>

namespace stainscope {
namespace {

void forEachIn(const QRect& range, const auto& visit) {
    for (int row = range.top(); row <= range.bottom(); ++row)
        for (int column = range.left(); column <= range.right(); ++column)
            visit(column, row);
}

} // namespace

VisibleTiles::VisibleTiles(std::shared_ptr<TileSource> source, const PixelMesh& mesh)
    : source_(std::move(source)), blocks_(mesh.blocks()), centre_(QRectF({}, mesh.size()).center()),
      finest_(source_->levelFor(mesh.scale())) {
    QRect range;
    for (const PixelMesh::Block& block : blocks_)
        range |= source_->tilesIn(finest_, block.area);
    if (range.isEmpty())
        return;

    const double side = tileSide * source_->levels()[finest_].downsample;
    const SlideRect area{range.x() * side, range.y() * side, range.width() * side,
                         range.height() * side};
    // Looking the coarse tiles up on every frame is also what keeps them in the cache.
    for (int number = finest_; number < std::ssize(source_->levels()); ++number) {
        Level& level =
            levels_.emplace_back(source_->levels()[number].downsample,
                                 number == finest_ ? range : source_->tilesIn(number, area));
        forEachIn(level.range, [&](int column, int row) {
            level.tiles.push_back(source_->cached({number, column, row}));
        });
    }
}

std::vector<TileRequest> VisibleTiles::missing(std::size_t index) const {
    if (index >= levels_.size())
        return {};
    const int number = finest_ + static_cast<int>(index);
    std::map<TileKey, double> distances;
    for (const PixelMesh::Block& block : blocks_) {
        forEachIn(source_->tilesIn(number, block.area), [&](int column, int row) {
            if (levels_[index].at(column, row))
                return;
            const double distance = QLineF(centre_, QRectF(block.pixels).center()).length();
            double& nearest = distances.try_emplace({number, column, row}, distance).first->second;
            nearest = std::min(nearest, distance);
        });
    }
    std::vector<TileRequest> requests;
    for (const auto& [key, distance] : distances)
        requests.push_back({source_, key, distance});
    return requests;
}

std::vector<TileRequest> VisibleTiles::requests() const {
    std::vector<TileRequest> requests = missing(0);
    if (requests.empty())
        return requests;
    // Only a level that the file stores is a quick stand-in: the others cost more than they cover.
    for (std::size_t index = 2; index < levels_.size(); ++index) {
        if (!source_->levels()[finest_ + index].stored)
            continue;
        for (TileRequest& standIn : missing(index)) {
            standIn.rank -= 1e6;
            requests.push_back(std::move(standIn));
        }
        break;
    }
    return requests;
}

void VisibleTiles::loadMissing(const Progress& progress) {
    for (const TileRequest& request : missing(0)) {
        Level& level = levels_.front();
        level.tiles[level.indexOf(request.key.column, request.key.row)] =
            source_->load(request.key, progress);
    }
}

} // namespace stainscope
