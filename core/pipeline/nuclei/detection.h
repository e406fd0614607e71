#pragma once

#include "core/base/progress.h"
#include "core/pipeline/case_slides.h"
#include "core/tissue/outline_set.h"

#include <optional>
#include <span>
#include <vector>

// The detector at work on a slide that has pixels and a scale. Others want slide_nuclei.h.
namespace stainscope {

/// Those on `slide.tissue` and in `regions`. Without `progress` it only looks in the cache.
std::optional<std::vector<Nucleus>> detectNuclei(const Project& project, const CaseSlide& slide,
                                                 const OutlineSet& regions,
                                                 const std::optional<Progress>& progress);

std::vector<Nucleus> measureCentres(const CaseSlide& slide, std::span<const SlidePoint> centres,
                                    const Progress& progress);

} // namespace stainscope
