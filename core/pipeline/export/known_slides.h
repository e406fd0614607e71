#pragma once

#include "core/pipeline/case_slides.h"

#include <string>
#include <vector>

namespace stainscope {

/// Enough of a case's slides to know them by, for going through a whole project.
struct KnownSlides {
    /// Of those that open.
    std::vector<std::string> fingerprints;
    bool synthetic = false;
};

/// Opens no slide whose size and time are what they were the last time.
KnownSlides knownSlides(const Project& project, const Case& entry);

} // namespace stainscope
