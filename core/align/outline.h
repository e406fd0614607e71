#pragma once

#include "core/align/pose_fit.h"

#include <optional>

namespace stainscope::align {

/// For sections cut so far apart that only their shape is alike. Empty unless the shape has bays
/// and gaps that one pose matches far better than any other: all round sections look the same.
std::optional<PoseFit> matchOutlines(const Picture& reference, const Picture& moving);

} // namespace stainscope::align
