#pragma once

namespace stainscope {

class Workbench;

/// The Reading tab and menu. It also restores who reads, and whether blind, before a project opens.
void addReading(Workbench& bench);

} // namespace stainscope
