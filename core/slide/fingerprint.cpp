#include "core/base/error.h"
#include "core/io/files.h"
#include "core/slide/image_mat.h"
#include "core/slide/readers/slide_facts.h"
#include "core/slide/readers/tiff_file.h"
#include "core/slide/slide.h"

#include <algorithm>
#include <format>
#include <vector>

namespace stainscope {
namespace {

constexpr int blockSide = 256;
constexpr int enoughBlocksWithContent = 16;
constexpr int maxBlocks = 4096;

/// The scanned part of a level in blocks, from its centre outwards.
std::vector<QRect> blocksOf(const SlideRect& bounds, const SlideLevel& level) {
    const QRect scanned = QRectF(QPointF(bounds.x, bounds.y) / level.downsample,
                                 QSizeF(bounds.width, bounds.height) / level.downsample)
                              .toAlignedRect() &
                          QRect(0, 0, level.width, level.height);
    int stride = blockSide;
    while ((scanned.width() / stride + 1) * (scanned.height() / stride + 1) > maxBlocks)
        stride += blockSide;
    std::vector<QRect> blocks;
    for (int y = scanned.top(); y <= scanned.bottom(); y += stride)
        for (int x = scanned.left(); x <= scanned.right(); x += stride)
            blocks.push_back(QRect(x, y, blockSide, blockSide) & scanned);
    std::ranges::stable_sort(blocks, {}, [&](const QRect& block) {
        return (block.center() - scanned.center()).manhattanLength();
    });
    return blocks;
}

/// Appends the sums of rows and of columns, which any change of a pixel alters and which are far
/// quicker to hash than the pixels. Returns the pixels' variation.
double appendBlock(std::string& sample, const Slide& slide, int level, const QRect& block) try {
    const QImage image = slide.read(level, block);
    const cv::Mat pixels = asMat(image);
    for (const int axis : {0, 1}) {
        cv::Mat sums;
        cv::reduce(pixels, sums, axis, cv::REDUCE_SUM, CV_32S);
        sample.append(sums.ptr<char>(), sums.total() * sums.elemSize());
    }
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(pixels, mean, deviation);
    return deviation[1];
} catch (const Error&) {
    sample += "damaged";
    return 0;
}

} // namespace

std::string fingerprint(const Slide& slide) {
    const SlideInfo& info = slide.info();
    std::string sample = std::format("{}x{}", info.levels[0].width, info.levels[0].height);
    // Its coarsest level is large, and often JPEG 2000, which would take a second to decode.
    if (info.format == aperioFormat)
        return digest(sample + TiffFile(info.path).sampleOfEncodedTiles());

    const auto coarsest =
        static_cast<int>(std::ranges::count(info.levels, false, &SlideLevel::isComputed)) - 1;

    // Blank glass looks the same on every slide, so it does not count towards the sample.
    constexpr double variationOfGlass = 3;
    int blocksWithContent = 0;
    double highestVariation = -1;
    QPoint busiest;
    for (const QRect& block : blocksOf(info.bounds, info.levels[coarsest])) {
        const double variation = appendBlock(sample, slide, coarsest, block);
        if (variation > highestVariation) {
            highestVariation = variation;
            busiest = block.center() * info.levels[coarsest].downsample;
        }
        if (variation > variationOfGlass && ++blocksWithContent == enoughBlocksWithContent)
            break;
    }
    appendBlock(sample, slide, 0, QRect(busiest, QSize(64, 64)));
    return digest(sample);
}

} // namespace stainscope
