#pragma once

class QMenu;

namespace stainscope {

class NucleiLayer;
class Workbench;

/// Importing centres for one slide or for the whole project, and removing them again.
void addImportCommands(Workbench& bench, QMenu& menu, NucleiLayer& layer);

} // namespace stainscope
