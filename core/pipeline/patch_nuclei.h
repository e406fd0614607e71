#pragma once

#include "core/pipeline/analysis.h"
#include "core/pipeline/nuclei/slide_nuclei.h"

#include <memory>
#include <string>
#include <vector>

namespace stainscope {

/// What lies beneath one patch.
struct PatchNuclei {
    SlideNuclei nuclei;
    /// The project's models of nuclei, those that see neighbours first.
    std::vector<std::string> models;
    /// Of those nuclei as a bag of their own. Null if there are none, or no model takes them.
    std::shared_ptr<const Analysis> analysis;
    /// Why the first model that was asked did not answer, if none did.
    std::string refusal;
};

/// Asks `preferredModel` first, if it is one of nuclei, and then the others until one answers.
PatchNuclei nucleiOfPatch(const Project& project, const CaseSlides& slides, std::size_t slide,
                          const SlideRect& patch, const std::string& preferredModel,
                          const Runtime& runtime, const Progress& progress = {});

} // namespace stainscope
