#include "app/cli/commands.h"

namespace stainscope::cli {

void addReportCommands(Program& /*program*/) {}

} // namespace stainscope::cli
