#pragma once

#include "core/cohort/naming.h"

#include <CLI/App.hpp>

namespace stainscope::cli {

/// For every command that writes an export. `naming` must outlive the command.
inline void addNamingOption(CLI::App& command, Naming& naming) {
    command.add_flag_callback(
        "--real-ids", [&naming] { naming = Naming::RealIds; },
        "Write the patients' IDs in place of pseudonyms");
}

} // namespace stainscope::cli
