#include "core/pipeline/nuclei/nucleus_patches.h"

#include "core/pipeline/nuclei/blocks.h"
#include "core/tissue/mirrored_read.h"

#include <algorithm>
#include <atomic>

namespace stainscope {

std::vector<std::uint8_t> cutNucleusPatches(const Slide& slide, std::span<const SlidePoint> centres,
                                            int side, double downsample, const Progress& progress) {
    constexpr int blockPixels = 2048;
    const std::size_t patchBytes = std::size_t{3} * side * side;
    const auto squareOf = [&](std::size_t index) {
        return cv::Rect(cvFloor(centres[index].x / downsample - (side - 1) / 2.0),
                        cvFloor(centres[index].y / downsample - (side - 1) / 2.0), side, side);
    };

    std::vector<std::uint8_t> pixels(centres.size() * patchBytes);
    std::atomic<int> lost = 0;
    const auto blocks = groupByBlock(centres, blockPixels * std::min(1.0, downsample));
    runOnAllCores(blocks.size(), progress, [&](std::size_t block) {
        cv::Rect area;
        for (const std::size_t index : blocks[block].indices)
            area |= squareOf(index);
        const auto [rgb, unread] = tissue::readMirrored(slide, downsample, area);
        for (const std::size_t index : blocks[block].indices) {
            // Not cv::Mat::copyTo(), which asks the processor for its make at every call. A virtual
            // machine takes longer over that than over the copy.
            const cv::Point corner = squareOf(index).tl() - area.tl();
            std::uint8_t* next = &pixels[index * patchBytes];
            for (int row = 0; row < side; ++row)
                next = std::copy_n(rgb.ptr(corner.y + row, corner.x), 3 * side, next);
        }
        lost += countWithin(unread, blocks[block].centres);
    });
    requireMostlyReadable(slide, lost, static_cast<double>(centres.size()));
    return pixels;
}

} // namespace stainscope
