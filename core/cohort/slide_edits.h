#pragma once

#include "core/align/align_sections.h"
#include "core/cohort/project.h"
#include "core/tissue/tissue_mask.h"

#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// People's corrections to one slide. Unlike the cache, they cannot be computed again.
struct SlideEdits {
    std::optional<double> mpp;
    std::vector<DrawnRegion> regions;
    /// By the fingerprint of the reference slide that they were placed against.
    std::map<std::string, std::vector<LandmarkPair>> landmarks;

    friend bool operator==(const SlideEdits&, const SlideEdits&) = default;
};

SlideEdits loadSlideEdits(const Project& project, const std::string& fingerprint);
void saveSlideEdits(const Project& project, const std::string& fingerprint,
                    const SlideEdits& edits);

} // namespace stainscope
