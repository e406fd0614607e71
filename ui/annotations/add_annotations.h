#pragma once

namespace stainscope {

class Workbench;

/// The drawing tools, the Shapes tab, and import and export.
void addAnnotations(Workbench& bench);

} // namespace stainscope
