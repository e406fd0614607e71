#include "app/cli/commands.h"

namespace stainscope::cli {

void addMeasureCommands(Program& /*program*/) {}

} // namespace stainscope::cli
