#pragma once

#include "core/cohort/cache.h"
#include "core/nn/encoders/encoder.h"
#include "core/pipeline/case_slides.h"

#include <chrono>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace stainscope {

/// Every patch of a slide that has been encoded so far. A changed mask only adds to them.
///
/// Each precision has a cache entry of its own, and a patch comes from the most exact one that has
/// it. So what one machine has encoded serves every other, unless the project wants only float32.
class FeatureStore {
public:
    FeatureStore(const Project& project, const CaseSlide& slide);

    /// Empty if the patch has not been encoded.
    [[nodiscard]] std::span<const float> find(SlidePoint corner) const;

    /// Saves now and then, so that a crash costs little.
    void add(nn::Precision precision, SlidePoint corner, std::span<const float> values);
    void save();

private:
    using Clock = std::chrono::steady_clock;

    struct Stored {
        int width = 0;
        std::vector<SlidePoint> corners;
        std::vector<float> values;
    };

    struct Shelf {
        CacheEntry entry;
        Stored stored;
        std::map<std::pair<double, double>, std::size_t> rows;
        bool isSaved = true;
    };

    /// By nn::Precision.
    std::vector<Shelf> shelves_;
    Clock::time_point lastSaved_ = Clock::now();
};

} // namespace stainscope
