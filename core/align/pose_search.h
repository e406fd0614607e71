#pragma once

#include "core/align/landmarks.h"
#include "core/align/picture.h"

#include <optional>
#include <vector>

namespace stainscope::align {

struct SearchLimits {
    double scale = 1;
    /// Empty to try both.
    std::optional<bool> mirrored{};
    /// A tie that poses must nearly close.
    std::optional<Tie> anchor{};
    /// Pixels to the smaller section's size.
    double pixels = 52;
};

/// Tries every angle and shift at low resolution. Gives the few best distinct poses, best first.
std::vector<Pose> searchPoses(const Picture& reference, const Picture& moving,
                              const SearchLimits& limits);

} // namespace stainscope::align
