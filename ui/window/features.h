#pragma once

namespace stainscope {

class Workbench;

/// Every feature, in the order of their tabs and buttons.
void addFeatures(Workbench& bench);

} // namespace stainscope
