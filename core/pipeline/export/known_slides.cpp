#include "core/pipeline/export/known_slides.h"

#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/pipeline/analysis_cache.h"
#include "core/pipeline/export/provenance.h"

namespace stainscope {

KnownSlides knownSlides(const Project& project, const Case& entry) {
    std::string key = entry.id;
    for (const SlideEntry& slide : entry.slides)
        key += record::pack(slide.file().filename().string(), fileStamp(slide.file()));
    const CacheEntry cached(project, "fingerprints", digest(key));
    if (auto known = cached.load<KnownSlides>())
        return *std::move(known);

    const CaseSlides slides = openCase(project, entry.id);
    KnownSlides known{.synthetic = isSynthetic(slides)};
    for (const CaseSlide& slide : slides.slides)
        if (slide.problem.empty())
            known.fingerprints.push_back(slide.fingerprint);
    if (known.fingerprints.size() == entry.slides.size())
        cached.store(known);
    return known;
}

} // namespace stainscope
