#pragma once

namespace stainscope {

class Workbench;

/// The Export menu: figures and their tray, reports, bundles and pseudonyms.
void addExports(Workbench& bench);

} // namespace stainscope
