#pragma once

#include "core/cohort/annotations/roi.h"
#include "core/tissue/tissue_mask.h"

#include <opencv2/core.hpp>

#include <vector>

namespace stainscope {

/// How many cells lie in each square of a slide, for outlining where they gather.
class CellMap {
public:
    /// Throws an Error if `area` is larger than any glass slide.
    CellMap(const SlideRect& area, double mpp);

    void add(SlidePoint centre);

    /// For a map of all nuclei: the tissue that is rich in them, with what it encloses.
    [[nodiscard]] std::vector<Roi> glands(const TissueMask& tissue) const;
    /// For a map of lymphocytes: where they lie packed. Two that meet at a neck stay two.
    [[nodiscard]] std::vector<Roi> aggregates() const;

private:
    [[nodiscard]] cv::Mat1b denserThan(double perSquareMm, double sigmaMicrons) const;
    [[nodiscard]] Roi::Vertices onSlide(const std::vector<cv::Point>& contour,
                                        double toleranceSquares) const;

    SlidePoint origin_;
    /// Of a square, in the slide's pixels.
    double side_;
    cv::Mat1b counts_;
};

} // namespace stainscope
