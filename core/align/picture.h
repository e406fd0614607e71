#pragma once

#include "core/align/align_sections.h"
#include "core/align/mapping.h"
#include "core/align/raster.h"

#include <vector>

namespace stainscope::align {

/// A section, or a part of one, reduced to what all stains share: how much tissue is where.
struct Picture {
    /// Density × weight, and the weight, which is 0 where nothing is known. Finest first.
    std::vector<Raster<cv::Vec2f>> pyramid;
    /// Coarse, with small gaps closed: 255 on tissue.
    Raster<uchar> tissue;
    /// The tissue and some glass around it.
    CaseRect box;
    /// In square micrometres. If it is 0, nothing else is filled in.
    double area = 0;

    /// The length by which tolerances and resolutions are set, so that the method has no scale.
    [[nodiscard]] double size() const;
    [[nodiscard]] double finestStep() const { return pyramid.front().frame.step; }
    [[nodiscard]] bool isTissue(CasePoint point) const;
};

Picture readPicture(const Section& section);

/// The tissue in `chosen`, a mask like `whole.tissue`, with the glass that is nearest to it.
Picture partOf(const Picture& whole, const cv::Mat1b& chosen);

/// The pixels of `frame` that `lead` takes to the picture's tissue.
cv::Mat1b footprint(const Picture& picture, const Frame& frame, const auto& lead) {
    cv::Mat1b mask(frame.size);
    for (int row = 0; row < mask.rows; ++row)
        for (int column = 0; column < mask.cols; ++column)
            mask(row, column) = picture.isTissue(lead(frame.at(column, row))) ? 255 : 0;
    return mask;
}

/// In pixels, to the nearest that is set in `mask`.
cv::Mat1f distanceTo(const cv::Mat1b& mask);

/// The detail a few pixels wide that `picture` shows where `warp` leads from `frame`. Its contrast
/// is made the same everywhere: otherwise one bold outline, which a round tumour has at any angle,
/// would outvote all the faint structure.
cv::Mat1f textureOf(const Picture& picture, const Frame& frame, const Warp& warp = {});

} // namespace stainscope::align
