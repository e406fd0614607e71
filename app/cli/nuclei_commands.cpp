#include "app/cli/commands.h"

namespace stainscope::cli {

void addNucleiCommands(Program& /*program*/) {}

} // namespace stainscope::cli
