#include "core/pipeline/analysis.h"

#include <opencv2/core/hal/hal.hpp>

#include <algorithm>
#include <ranges>

namespace stainscope {

std::vector<std::size_t> similarPatches(const nn::CaseFeatures& features, std::size_t node,
                                        std::size_t count) {
    std::vector<const float*> rows;
    for (const nn::SlideFeatures& slide : features.slides)
        for (std::size_t start = 0; start < slide.values.size(); start += features.width)
            rows.push_back(&slide.values[start]);

    std::vector<std::pair<float, std::size_t>> byDistance;
    for (std::size_t other = 0; other < rows.size(); ++other)
        if (other != node)
            byDistance.emplace_back(cv::hal::normL2Sqr_(rows.at(node), rows[other], features.width),
                                    other);
    count = std::min(count, byDistance.size());
    std::ranges::partial_sort(byDistance, byDistance.begin() + count);
    return byDistance | std::views::take(count) | std::views::values |
           std::ranges::to<std::vector>();
}

} // namespace stainscope
