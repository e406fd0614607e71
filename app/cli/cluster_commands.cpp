#include "app/cli/commands.h"

namespace stainscope::cli {

void addClusterCommands(Program& /*program*/) {}

} // namespace stainscope::cli
