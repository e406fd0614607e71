#include "core/pipeline/measure/measurable.h"

#include "core/pipeline/case_annotations.h"

namespace stainscope {

std::string whyUnmeasurable(const CaseSlide& slide) {
    if (!slide.slide)
        return slide.problem.empty() ? "It has features only, and no slide."
                                     : "Its slide could not be opened.";
    if (!slide.mpp)
        return "Its slide has no µm/px.";
    return slide.tissue ? "" : "Its tissue has not been found yet.";
}

bool isCarriedDoubtfully(const CaseSlides& slides, const Annotation& annotation,
                         std::size_t slide) {
    const std::size_t own = slideOf(slides, annotation).value_or(slide);
    return own != slide && !(slides.slides[own].alignment.doubt().empty() &&
                             slides.slides[slide].alignment.doubt().empty());
}

} // namespace stainscope
