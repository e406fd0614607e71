#pragma once

namespace stainscope {

class Workbench;

/// Case and cohort reports, and case bundles out and in.
void addReportCommands(Workbench& bench);

} // namespace stainscope
