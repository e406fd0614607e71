#pragma once

#include "core/base/geometry.h"

#include <QRect>

#include <functional>
#include <vector>

namespace stainscope {

/// A run of pixels in one row of a picture, and the straight line that it follows on a slide.
struct PixelRun {
    int x = 0;
    int y = 0;
    int count = 0;
    /// Under the middle of the first pixel.
    SlidePoint start;
    SlidePoint step;
    /// From a pixel to the one below it.
    SlidePoint down;
};

/// Where each pixel of a picture lies on a slide: given at the corners of square blocks, and
/// interpolated between them, which for a pane's rigid view is exact. Tissue and heatmap are both
/// sampled through it, so they cannot drift apart.
class PixelMesh {
public:
    static constexpr int largestBlock = 64;

    /// `toSlide` takes a position in the picture, whose first pixel covers (0, 0) to (1, 1).
    /// `scale` is its slide pixels for each of the picture's.
    PixelMesh(QSize size, int blockSide, double scale,
              const std::function<SlidePoint(QPointF)>& toSlide);

    [[nodiscard]] QSize size() const { return size_; }
    [[nodiscard]] double scale() const { return scale_; }

    struct Block {
        QRect pixels;
        /// The upright box around it on the slide.
        SlideRect area;
    };
    /// Leaves out those that a warp tears apart, between fragments that moved separately.
    [[nodiscard]] std::vector<Block> blocks() const;

    /// In narrow strips, so that a turned view stays within the processor's cache.
    void forEachRun(const auto& visit) const {
        const double share = 1.0 / blockSide_;
        for (int column = 0; column < columns_; ++column) {
            for (int row = 0; row < rows_; ++row) {
                const QRect pixels = pixelsOf(column, row);
                const SlidePoint topLeft = node(column, row);
                const SlidePoint topRight = node(column + 1, row);
                const SlidePoint leftSide = node(column, row + 1) - topLeft;
                const SlidePoint rightSide = node(column + 1, row + 1) - topRight;
                for (int line = 0; line < pixels.height(); ++line) {
                    const double depth = (line + 0.5) * share;
                    const SlidePoint left = topLeft + leftSide * depth;
                    const SlidePoint step = (topRight + rightSide * depth - left) * share;
                    visit(PixelRun{pixels.x(), pixels.y() + line, pixels.width(), left + step * 0.5,
                                   step, leftSide * share});
                }
            }
        }
    }

private:
    [[nodiscard]] SlidePoint node(int column, int row) const {
        return nodes_[row * (columns_ + 1) + column];
    }
    [[nodiscard]] QRect pixelsOf(int column, int row) const {
        return QRect(column * blockSide_, row * blockSide_, blockSide_, blockSide_) &
               QRect({}, size_);
    }

    QSize size_;
    int blockSide_;
    int columns_;
    int rows_;
    double scale_;
    std::vector<SlidePoint> nodes_;
};

} // namespace stainscope
