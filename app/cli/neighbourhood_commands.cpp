#include "app/cli/commands.h"

namespace stainscope::cli {

void addNeighbourhoodCommands(Program& /*program*/) {}

} // namespace stainscope::cli
