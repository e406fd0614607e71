#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/pipeline/case_slides.h"
#include "viz/view/overlay.h"

#include <memory>
#include <vector>

namespace stainscope {

struct AnnotationLook {
    bool isFilled = false;
    /// Names are the user's text: scrub them first, or leave them out, in what is exported.
    /// A ruler shows its length either way.
    bool showsNames = false;

    friend bool operator==(const AnnotationLook&, const AnnotationLook&) = default;
};

/// Draws each annotation on its own stain and, dashed, on every stain that is aligned with it.
std::shared_ptr<const Overlay>
annotationOverlay(const CaseSlides& slides,
                  std::shared_ptr<const std::vector<Annotation>> annotations,
                  AnnotationLook look = {});

} // namespace stainscope
