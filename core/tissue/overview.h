#pragma once

#include "core/base/progress.h"
#include "core/slide/slide.h"

#include <opencv2/core.hpp>

namespace stainscope::tissue {

/// The scanned part of a slide in at most a few megapixels.
struct Overview {
    /// White where damaged.
    cv::Mat3b rgb;
    cv::Mat1b damaged;
    SlideRect area;
    /// Micrometres for each pixel of `rgb`.
    double mpp = 1;

    [[nodiscard]] SlideRect onSlide(const cv::Rect& part) const {
        const double across = area.width / rgb.cols;
        const double down = area.height / rgb.rows;
        return {area.x + part.x * across, area.y + part.y * down, part.width * across,
                part.height * down};
    }

    /// For morphology: about `microns` wide, odd, and at least 3 pixels.
    [[nodiscard]] cv::Mat square(double microns) const;
    [[nodiscard]] cv::Mat disc(double microns) const;
};

Overview readOverview(const Slide& slide, double mpp, const Progress& progress);

/// A few hundred pixels a side, for a slide of any scale.
Overview readThumbnail(const Slide& slide);

} // namespace stainscope::tissue
