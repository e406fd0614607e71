#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/pipeline/case_slides.h"
#include "viz/view/overlay.h"

#include <memory>
#include <vector>

namespace stainscope {

class PlacedAnnotations;

struct AnnotationLook {
    bool isFilled = false;
    /// Names are the user's text: scrub them first, or leave them out, in what is exported.
    /// A ruler shows its length either way.
    bool showsNames = false;
    /// For the screen: where shapes crowd, the small ones become hairlines and then dots.
    bool mayCoarsen = false;

    friend bool operator==(const AnnotationLook&, const AnnotationLook&) = default;
};

/// Draws each annotation on its own stain and, dashed, on every stain that is aligned with it.
std::shared_ptr<const Overlay>
annotationOverlay(const CaseSlides& slides,
                  std::shared_ptr<const std::vector<Annotation>> annotations,
                  AnnotationLook look = {});
std::shared_ptr<const Overlay> annotationOverlay(std::shared_ptr<const PlacedAnnotations> placed,
                                                 AnnotationLook look);

/// Solid on a shape's own slide, dashed on another, and dotted where the alignment is doubtful.
Qt::PenStyle lineOn(const CaseSlides& slides, std::size_t own, std::size_t shown);

} // namespace stainscope
