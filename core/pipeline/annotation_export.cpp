#include "core/pipeline/annotation_export.h"

#include "core/base/error.h"
#include "core/cohort/annotations/interchange.h"
#include "core/cohort/annotations/untangle.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/case_annotations.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

namespace stainscope {

std::vector<Annotation> annotationsOn(const CaseSlides& slides,
                                      const std::vector<Annotation>& annotations, std::size_t slide,
                                      ExportedShapes shapes) {
    const CaseSlide& to = slides.slides.at(slide);
    std::vector<Annotation> placed;
    for (const Annotation& annotation : annotations) {
        const std::optional<std::size_t> own = slideOf(slides, annotation);
        if (annotation.slide == to.fingerprint)
            placed.push_back(annotation);
        if (annotation.slide == to.fingerprint || shapes == ExportedShapes::Own || !own)
            continue;
        const CaseSlide& from = slides.slides[*own];
        if (!canCarryOver(slides, *own, slide) || !from.alignment.doubt().empty() ||
            !to.alignment.doubt().empty())
            throw Error("The annotations on {} cannot be carried over to {}, because the two are "
                        "not aligned beyond doubt.",
                        from.entry.stain, to.entry.stain);
        Annotation& carried = placed.emplace_back(annotation);
        carried.slide = to.fingerprint;
        carried.measurements.clear();
        for (Roi* roi : {&carried.roi, &carried.nucleus})
            *roi = untangled(carriedOver(*roi, from.alignment, to.alignment));
    }
    return placed;
}

std::string geoJsonFileName(const CaseSlides& slides, std::size_t slide, std::string_view what,
                            const Anonymiser& anonymiser) {
    const auto nameOf = [&](const CaseSlide& one, std::string_view number = {}) {
        return anonymiser.fileName(slides.id,
                                   std::format("_{}{}_{}.geojson", one.entry.stain, number, what));
    };
    const CaseSlide& own = slides.slides.at(slide);
    const auto isNamesake = [&](const CaseSlide& other) {
        return folded(nameOf(other)) == folded(nameOf(own));
    };
    const auto earlier = std::ranges::count_if(slides.slides | std::views::take(slide), isNamesake);
    return nameOf(own, earlier == 0 ? std::string() : std::format("({})", earlier + 1));
}

void writeGeoJsonFile(const std::filesystem::path& path, std::vector<Annotation> annotations,
                      const CaseSlide& slide, const Anonymiser& anonymiser) {
    // A slide's cells share a handful of texts.
    std::map<std::string, std::string, std::less<>> known;
    const auto scrub = [&](std::string_view text) {
        const auto found = known.find(text);
        return found != known.end() ? found->second
                                    : known[std::string(text)] = anonymiser.scrubbed(text);
    };
    for (Annotation& annotation : annotations)
        annotation = scrubbed(std::move(annotation), scrub);
    writeFile(path, toGeoJson(annotations, slide.slide ? slide.slide->info().bounds : SlideRect()));
}

} // namespace stainscope
