#include "core/nn/graph/region_edges.h"

#include "core/base/error.h"
#include "core/nn/tensors.h"

#include <cmath>
#include <unordered_map>

namespace stainscope::nn {
namespace {

/// In patch sides. Positions that were rounded to whole pixels still touch.
constexpr double reach = 1.01;
constexpr std::size_t maxTouching = 2000;

/// Patches by their cell in a grid so coarse that all which touch one lie in the nine around it.
class SpatialHash {
public:
    explicit SpatialHash(double patchMicrons) : cellSide_(reach * patchMicrons) {}

    template <class Space>
    void add(const std::vector<Point<Space>>& centres, std::int32_t firstNode) {
        for (const auto& [x, y] : centres) {
            const bool usable = std::abs(x / cellSide_) < 1e9 && std::abs(y / cellSide_) < 1e9;
            if (!usable)
                throw Error("A patch of this case has no usable position.");
            cells_[cellKey(x, y, 0, 0)].push_back({x, y, firstNode++});
        }
    }

    template <class Space>
    void forEachTouching(Point<Space> centre, const auto& visit) const {
        for (int down = -1; down <= 1; ++down)
            for (int across = -1; across <= 1; ++across) {
                const auto cell = cells_.find(cellKey(centre.x, centre.y, across, down));
                if (cell == cells_.end())
                    continue;
                for (const auto& [x, y, node] : cell->second)
                    if (std::max(std::abs(x - centre.x), std::abs(y - centre.y)) <= cellSide_)
                        visit(node);
            }
    }

private:
    struct Patch {
        double x;
        double y;
        std::int32_t node;
    };

    std::int64_t cellKey(double x, double y, int across, int down) const {
        const auto cell = [&](double v) {
            return static_cast<std::int64_t>(std::floor(v / cellSide_));
        };
        return (cell(y) + down) * (std::int64_t{1} << 32) + cell(x) + across;
    }

    double cellSide_;
    std::unordered_map<std::int64_t, std::vector<Patch>> cells_;
};

} // namespace

Graph regionEdges(const CaseFeatures& features, bool aligned) {
    SpatialHash wholeCase(features.patchMicrons);
    std::int32_t firstNode = 0;
    for (const SlideFeatures& slide : features.slides) {
        if (aligned)
            wholeCase.add(slide.inCase, firstNode);
        else
            wholeCase.add(slide.onGlass, firstNode);
        firstNode += static_cast<std::int32_t>(slide.onGlass.size());
    }

    std::vector<std::int32_t> firstEdge{0};
    std::vector<std::int32_t> sources;
    const auto link = [&](std::int32_t node) { sources.push_back(node); };
    for (const SlideFeatures& slide : features.slides) {
        firstNode = static_cast<std::int32_t>(firstEdge.size() - 1);
        SpatialHash ownSlide(features.patchMicrons);
        ownSlide.add(slide.onGlass, firstNode);
        const auto linkIfElsewhere = [&](std::int32_t node) {
            if (node < firstNode || node >= firstNode + std::ssize(slide.onGlass))
                link(node);
        };
        for (std::size_t patch = 0; patch < slide.onGlass.size(); ++patch) {
            ownSlide.forEachTouching(slide.onGlass[patch], link);
            if (!aligned)
                wholeCase.forEachTouching(slide.onGlass[patch], linkIfElsewhere);
            else if (!slide.inCase.empty())
                wholeCase.forEachTouching(slide.inCase[patch], linkIfElsewhere);
            if (sources.size() - firstEdge.back() > maxTouching)
                throw Error("A patch of the {} slide overlaps more than {} others, so the patches' "
                            "positions or size cannot be right.",
                            slide.stain, maxTouching);
            std::sort(sources.begin() + firstEdge.back(), sources.end());
            firstEdge.push_back(static_cast<std::int32_t>(sources.size()));
        }
    }
    return {toTensor(firstEdge), toTensor(sources)};
}

} // namespace stainscope::nn
