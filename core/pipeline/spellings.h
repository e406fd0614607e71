#pragma once

#include "core/io/table.h"

#include <cstddef>

namespace stainscope {

/// `Benign` and `benign` are one value, as are `1` and `1.0`. The commonest spelling stands.
/// Marks for a missing value, such as `NA`, become empty.
void unifySpellings(TextTable& table, std::size_t column);

} // namespace stainscope
