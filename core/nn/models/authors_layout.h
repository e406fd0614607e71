#pragma once

#include "core/nn/weights/state_dict.h"

namespace stainscope::nn {

/// The tensors of BioX-CPath's authors under our names, without those that cannot matter. Throws
/// std::out_of_range, whose message is the name, if one is missing.
StateDict fromAuthorsLayout(const StateDict& authors);

} // namespace stainscope::nn
