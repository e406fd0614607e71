#include "viz/view/pixel_mesh.h"

#include "viz/view/shapes.h"

namespace stainscope {

PixelMesh::PixelMesh(QSize size, int blockSide, double scale,
                     const std::function<SlidePoint(QPointF)>& toSlide)
    : size_(size), blockSide_(blockSide), columns_((size.width() + blockSide - 1) / blockSide),
      rows_((size.height() + blockSide - 1) / blockSide), scale_(scale) {
    for (int row = 0; row <= rows_; ++row)
        for (int column = 0; column <= columns_; ++column)
            nodes_.push_back(toSlide(QPointF(column * blockSide, row * blockSide)));
}

std::vector<PixelMesh::Block> PixelMesh::blocks() const {
    const double tornBeyond = 8 * blockSide_ * scale_;
    std::vector<Block> blocks;
    for (int row = 0; row < rows_; ++row) {
        for (int column = 0; column < columns_; ++column) {
            const SlideRect area =
                boxAround<SlideSpace>({node(column, row), node(column + 1, row),
                                       node(column, row + 1), node(column + 1, row + 1)});
            if (area.width < tornBeyond && area.height < tornBeyond)
                blocks.push_back({pixelsOf(column, row), area});
        }
    }
    return blocks;
}

} // namespace stainscope
