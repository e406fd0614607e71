#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/pipeline/case_slides.h"

#include <string>

namespace stainscope {

/// Above this many µm/px, cells that touch cannot be told apart.
constexpr double coarsestCellMpp = 1.5;

/// Why nothing can be measured on the slide of a prepared case. Empty if something can. It names no
/// file.
std::string whyUnmeasurable(const CaseSlide& slide);

/// Of the slide's pixels and the mask as it is. maskKey() would not do: just after an edit the
/// window has the new regions, and still the old mask.
std::string measuredTissueKey(const CaseSlide& slide);

/// Whether an annotation of the case gets to `slide` by an alignment that is in doubt.
bool isCarriedDoubtfully(const CaseSlides& slides, const Annotation& annotation, std::size_t slide);

} // namespace stainscope
