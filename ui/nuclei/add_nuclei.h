#pragma once

namespace stainscope {

class Workbench;

/// Nuclei over the tissue, the way down to them from a patch, and the neighbourhood study.
void addNuclei(Workbench& bench);

} // namespace stainscope
