#pragma once

#include "core/pipeline/case_slides.h"
#include "core/tissue/stains.h"

#include <span>
#include <string>

// Cache keys. Each covers all that determines its entry, and holds no path or time, so that
// entries stay valid when a project moves.
namespace stainscope {

std::span<const LandmarkPair> landmarksBetween(const CaseSlide& reference, const CaseSlide& slide);

/// Parts of keys: the pixels at their scale, and the mask as people have edited it.
std::string pixelsKey(const CaseSlide& slide);
std::string maskKey(const CaseSlide& slide);

std::string tissueKey(const CaseSlide& slide);
std::string alignmentKey(const CaseSlide& reference, const CaseSlide& slide);

/// These leave out the mask: the entry holds whichever tiles or patches have been asked for.
std::string detectionKey(const CaseSlide& slide, Staining staining);
std::string featuresKey(const Project& project, const CaseSlide& slide);

/// Of all that a model is given for the case.
std::string caseKey(const Project& project, const CaseSlides& slides);

} // namespace stainscope
