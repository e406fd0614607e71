#include "app/cli/commands.h"

namespace stainscope::cli {

void addAnnotationCommands(Program& /*program*/) {}

} // namespace stainscope::cli
