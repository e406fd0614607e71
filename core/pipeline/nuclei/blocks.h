#pragma once

#include "core/base/progress.h"
#include "core/slide/slide.h"

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace stainscope {

/// Centres that lie together, with their places in the list that they came from.
struct CentreBlock {
    std::vector<SlidePoint> centres;
    std::vector<std::size_t> indices;
};

/// One for each square of `side` level-0 pixels that holds any, row by row.
std::vector<CentreBlock> groupByBlock(std::span<const SlidePoint> centres, double side);

/// The first failure stops the rest, and is thrown.
void runOnAllCores(std::size_t count, const Progress& progress,
                   const std::function<void(std::size_t index)>& task);

int countWithin(std::span<const SlideRect> areas, std::span<const SlidePoint> centres);

/// Throws an Error if so much was lost to damage that counts or verdicts would be off.
void requireMostlyReadable(const Slide& slide, double lost, double total);

} // namespace stainscope
