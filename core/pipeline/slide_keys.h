#pragma once

#include "core/pipeline/case_slides.h"

#include <span>
#include <string>

// Cache keys. Each covers all that determines its entry, and holds no path or time, so that
// entries stay valid when a project moves.
namespace stainscope {

std::span<const LandmarkPair> landmarksBetween(const CaseSlide& reference, const CaseSlide& slide);

std::string tissueKey(const CaseSlide& slide);
std::string alignmentKey(const CaseSlide& reference, const CaseSlide& slide);

/// Leaves out the mask: the entry holds whichever patches have been asked for.
std::string featuresKey(const Project& project, const CaseSlide& slide);

/// Of all that a model is given for the case.
std::string caseKey(const Project& project, const CaseSlides& slides);

} // namespace stainscope
