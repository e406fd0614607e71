#pragma once

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace stainscope::tissue {

inline cv::Mat1b morphed(const cv::Mat& image, cv::MorphTypes operation, const cv::Mat& element) {
    cv::Mat1b result;
    cv::morphologyEx(image, result, operation, element);
    return result;
}

/// The connected parts of a mask, to be judged each as a whole. Region 0 is all the rest.
class Regions {
public:
    explicit Regions(const cv::Mat1b& mask)
        : areas_(static_cast<std::size_t>(cv::connectedComponents(mask, labels_))) {
        for (const int label : std::span(labels_[0], labels_.total()))
            ++areas_[label];
    }

    /// In pixels.
    [[nodiscard]] double area(int region) const { return areas_[region]; }

    /// The mean of `values` over each region.
    [[nodiscard]] std::vector<double> means(const cv::Mat1b& values) const {
        std::vector<double> result(areas_.size());
        for (int y = 0; y < labels_.rows; ++y)
            for (int x = 0; x < labels_.cols; ++x)
                if (const int label = labels_(y, x); label > 0)
                    result[label] += values(y, x);
        for (std::size_t region = 1; region < result.size(); ++region)
            result[region] /= areas_[region];
        return result;
    }

    [[nodiscard]] cv::Mat1b where(const auto& isWanted) const {
        std::vector<uchar> verdicts(areas_.size());
        for (int region = 1; region < std::ssize(verdicts); ++region)
            verdicts[region] = isWanted(region) ? 255 : 0;
        cv::Mat1b mask(labels_.size());
        std::transform(labels_[0], labels_[0] + labels_.total(), mask[0],
                       [&](int label) { return verdicts[label]; });
        return mask;
    }

private:
    cv::Mat1i labels_;
    std::vector<int> areas_;
};

} // namespace stainscope::tissue
