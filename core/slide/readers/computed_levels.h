#pragma once

#include "core/slide/slide.h"

namespace stainscope {

/// Completes the pyramid of a large file that has none, or too shallow a one, with levels that are
/// computed as they are read. Any other slide is returned as it is.
std::shared_ptr<Slide> withComputedLevels(std::shared_ptr<Slide> slide);

/// `area` of a level that would be `factor` times coarser than `level`, made a block at a time.
QImage readReduced(const Slide& slide, int level, const QRect& area, int factor);

} // namespace stainscope
