#include "core/pipeline/nuclei/blocks.h"

#include "core/base/error.h"
#include "core/pipeline/side_by_side.h"

#include <QThread>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace stainscope {

std::vector<CentreBlock> groupByBlock(std::span<const SlidePoint> centres, double side) {
    std::map<std::pair<double, double>, CentreBlock> blocks;
    for (std::size_t index = 0; index < centres.size(); ++index) {
        const SlidePoint centre = centres[index];
        CentreBlock& block = blocks[{std::floor(centre.y / side), std::floor(centre.x / side)}];
        block.centres.push_back(centre);
        block.indices.push_back(index);
    }
    return blocks | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

void runOnAllCores(std::size_t count, const Progress& progress,
                   const std::function<void(std::size_t index)>& task) {
    progress.throwIfCancelled();
    const auto threads = std::min<std::size_t>(count, QThread::idealThreadCount());
    runSideBySide(count, static_cast<int>(threads), progress,
                  [&](std::size_t index, const Progress&) { task(index); });
}

int countWithin(std::span<const SlideRect> areas, std::span<const SlidePoint> centres) {
    return static_cast<int>(std::ranges::count_if(centres, [&](SlidePoint centre) {
        return std::ranges::any_of(areas, [&](const auto& area) { return area.contains(centre); });
    }));
}

void requireMostlyReadable(const Slide& slide, double lost, double total) {
    constexpr double mostLostShare = 0.02;
    if (lost > mostLostShare * total)
        throw Error("{} is too damaged for work on its nuclei: {:.0f}% of what is needed cannot be "
                    "read. Limit the nuclei to a region that is sound.",
                    slide.info().path.string(), std::min(100.0, 100 * lost / total));
}

} // namespace stainscope
