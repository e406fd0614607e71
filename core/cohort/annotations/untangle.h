#pragma once

#include "core/cohort/annotations/roi.h"

namespace stainscope {

/// A polygon whose sides cross, as a hand that overshoots leaves it, becomes the pieces that it
/// encloses, without the slivers. QuPath refuses crossing sides. Any other shape stays as it is.
Roi untangled(Roi roi);

} // namespace stainscope
