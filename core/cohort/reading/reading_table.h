#pragma once

#include "core/cohort/reading/reading.h"
#include "core/io/table.h"

#include <vector>

namespace stainscope {

/// A row for each reading and amendment, and a column for each item that was scored. An item whose
/// levels were changed between readings gets a column for each form.
ResultTable readingsTable(const std::vector<ReaderRecord>& records);

} // namespace stainscope
