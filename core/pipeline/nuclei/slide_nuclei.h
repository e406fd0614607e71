#pragma once

#include "core/base/progress.h"
#include "core/pipeline/case_slides.h"
#include "core/tissue/nucleus.h"
#include "core/tissue/stains.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

// A slide's nuclei are its imported centres, if it has any, and otherwise the detector's. Detection
// runs on all cores and is cached tile by tile, so no part of a slide is searched twice. It needs
// `CaseSlide::tissue` and `mpp`, and throws an Error that names the slide without pixels or scale.
namespace stainscope {

struct SlideNuclei {
    std::vector<SlidePoint> centres;
    /// By nucleus: an index into `classes`, or -1. Empty unless classes were imported.
    std::vector<int> labels;
    std::vector<std::string> classes;
    bool isImported = false;
    /// What they were limited to. Empty for the whole slide.
    std::vector<SlideOutline> regions;
};

/// Those that models see: within the slide's saved regions, if it has any.
SlideNuclei nucleiOf(const Project& project, const CaseSlide& slide, const Progress& progress = {});

/// The same, if that needs no detection.
std::optional<SlideNuclei> knownNuclei(const Project& project, const CaseSlide& slide);

/// Changes whenever nucleiOf() or the pixels under them would. For the keys of what is made of
/// them.
std::string nucleiKey(const Project& project, const CaseSlide& slide);

/// Those within any of `regions`, whatever regions are saved. No regions means the whole slide.
SlideNuclei nucleiWithin(const Project& project, const CaseSlide& slide,
                         std::span<const SlideOutline> regions, const Progress& progress = {});

/// The same nuclei in the same order, with their size, shape and dyes.
std::vector<Nucleus> measuredNuclei(const Project& project, const CaseSlide& slide,
                                    std::span<const SlideOutline> regions,
                                    const Progress& progress = {});

/// H&E by its name. Any other stain is taken for DAB on haematoxylin.
Staining stainingOf(const std::string& stain);

} // namespace stainscope
