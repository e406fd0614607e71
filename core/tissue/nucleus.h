#pragma once

#include "core/base/geometry.h"

#include <algorithm>
#include <vector>

namespace stainscope {

/// A drawn region of a slide: the corners of a closed polygon.
using SlideOutline = std::vector<SlidePoint>;

/// Amounts of dye are mean optical densities.
struct Nucleus {
    SlidePoint centre;
    /// In µm².
    float area = 0;
    /// The short axis over the long one: 1 for a circle.
    float roundness = 0;
    float haematoxylin = 0;
    /// Within the nucleus. 0 on H&E.
    float dab = 0;
    /// In the rim of cytoplasm and membrane around it: the level that most of the rim reaches, so
    /// that a stained neighbour on one side does not count. 0 on H&E.
    float dabAround = 0;

    /// For a marker that may lie in either place.
    [[nodiscard]] float dabOfCell() const { return std::max(dab, dabAround); }

    friend bool operator==(const Nucleus&, const Nucleus&) = default;
};

/// The optical density from which DAB counts as staining, unless the user says otherwise.
constexpr double defaultDabThreshold = 0.2;

} // namespace stainscope
