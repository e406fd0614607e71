#pragma once

#include "core/cohort/annotations/roi.h"
#include "core/tissue/nucleus.h"

#include <vector>

namespace stainscope {

/// One for each part of a drawn area. A hole is joined to its outline by a slit of no width.
std::vector<SlideOutline> outlinesOf(const Roi& roi);

} // namespace stainscope
