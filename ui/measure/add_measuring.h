#pragma once

namespace stainscope {

class Workbench;

/// The Measure tab and menu: separated stains, DAB and the focus score.
void addMeasuring(Workbench& bench);

} // namespace stainscope
