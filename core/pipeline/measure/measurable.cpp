#include "core/pipeline/measure/measurable.h"

#include "core/io/files.h"
#include "core/io/record.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/slide_keys.h"

namespace stainscope {

std::string whyUnmeasurable(const CaseSlide& slide) {
    if (!slide.slide)
        return slide.problem.empty() ? "It has features only, and no slide."
                                     : "Its slide could not be opened.";
    if (!slide.mpp)
        return "Its slide has no µm/px.";
    return slide.tissue ? "" : "Its tissue has not been found yet.";
}

std::string measuredTissueKey(const CaseSlide& slide) {
    const QImage& ground = slide.tissue->ground;
    std::string bytes = record::pack(tissueKey(slide), slide.tissue->area, ground.width());
    for (int y = 0; y < ground.height(); ++y)
        bytes.append(reinterpret_cast<const char*>(ground.constScanLine(y)), ground.width());
    return digest(bytes);
}

bool isCarriedDoubtfully(const CaseSlides& slides, const Annotation& annotation,
                         std::size_t slide) {
    const std::size_t own = slideOf(slides, annotation).value_or(slide);
    return own != slide && !(slides.slides[own].alignment.doubt().empty() &&
                             slides.slides[slide].alignment.doubt().empty());
}

} // namespace stainscope
