#pragma once

#include "core/phantom/histology.h"
#include "core/phantom/mounting.h"
#include "core/phantom/phantom.h"

#include <opencv2/core/mat.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace stainscope::phantom {

inline const cv::Vec3b glassColour{244, 243, 245};

/// A smooth field over one tile, from a few samples. `field` takes pixels from the tile's corner.
cv::Mat1f sampleOverTile(const std::function<double(SlidePoint)>& field, int step);

/// The pixels of one stained section, tile by tile, from any thread.
class Section {
public:
    Section(const CaseSpec& spec, const Gland& gland, std::size_t index);

    [[nodiscard]] int side() const { return side_; }
    [[nodiscard]] const Mounting& mounting() const { return mounting_; }
    /// RGB.
    [[nodiscard]] cv::Mat3b tile(int column, int row) const;

private:
    /// A Blob in pixels: the points where xx·x² + 2·xy·x·y + yy·y² < 1, from its centre.
    struct Stamp {
        float x, y, xx, xy, yy, halfHeight;
        /// What xx·x² + … reaches at the outermost pixel that the stamp can touch.
        float limit;
        float sharpness, opacity, haematoxylin, second, grain, raggedness;
    };

    void addStamp(const Blob& blob, std::size_t fragment);
    void paint(std::uint32_t index, cv::Point corner, cv::Mat1f& haematoxylin,
               cv::Mat1f& second) const;

    double mpp_;
    int side_;
    std::uint64_t seed_;
    Mounting mounting_;
    Ink ground_;
    std::vector<Stamp> stamps_;
    std::vector<std::vector<std::uint32_t>> stampsByTile_;
    cv::Mat1f fineNoise_;
    cv::Mat1f coarseNoise_;
    /// By the steps of haematoxylin and of the second ink.
    cv::Mat3b colours_;
};

} // namespace stainscope::phantom
