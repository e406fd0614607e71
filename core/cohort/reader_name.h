#pragma once

#include "core/cohort/pseudonyms.h"

#include <string>

namespace stainscope {

/// For export. A reader keeps a name that they share with a folder or with somebody in the label
/// table, or two readers could become one. Only a name that holds a case's ID is scrubbed.
inline std::string exportedReaderName(const std::string& name, const Anonymiser& anonymiser) {
    const std::string scrubbed = anonymiser.scrubbed(name);
    return scrubbed.contains("PS-") ? scrubbed : name;
}

} // namespace stainscope
