#pragma once

#include "core/base/progress.h"
#include "core/pipeline/case_slides.h"
#include "core/tissue/nucleus.h"

#include <functional>

namespace stainscope {

/// Visits the nuclei on tissue within `area`, and holds only a few mm² of them at a time.
void forEachNucleus(const Project& project, const CaseSlide& slide, const SlideRect& area,
                    const Progress& progress, const std::function<void(const Nucleus&)>& visit);

/// For the keys of what is made of forEachNucleus().
std::string tissueNucleiKey(const Project& project, const CaseSlide& slide);

} // namespace stainscope
