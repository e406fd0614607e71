#include "app/cli/commands.h"

namespace stainscope::cli {

void addReadingCommands(Program& /*program*/) {}

} // namespace stainscope::cli
