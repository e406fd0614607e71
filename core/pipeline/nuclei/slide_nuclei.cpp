#include "core/pipeline/nuclei/slide_nuclei.h"

#include "core/base/error.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"
#include "core/io/record.h"
#include "core/pipeline/nuclei/detection.h"
#include "core/pipeline/nuclei/nuclei_store.h"
#include "core/pipeline/slide_keys.h"

#include <ranges>

namespace stainscope {
namespace {

void requirePixels(const CaseSlide& slide) {
    if (!slide.problem.empty())
        throw Error("{}", slide.problem);
    if (!slide.slide)
        throw Error("{} holds features only. Nuclei need the slide's pixels.",
                    slide.entry.file().string());
}

void requireScale(const CaseSlide& slide) {
    if (!slide.mpp)
        throw Error("{} states no µm/px, which the work on nuclei needs. Set it for the slide or "
                    "for the project.",
                    slide.entry.path.string());
}

std::vector<Nucleus> detected(const Project& project, const CaseSlide& slide,
                              std::span<const SlideOutline> regions, const Progress& progress) {
    requireScale(slide);
    const OutlineSet within(regions);
    if (slide.tissue)
        return *detectNuclei(project, slide, within, progress);
    // Alone in its case, the slide gets its mask without being aligned to anything.
    const CaseSlides alone = prepareCase(project, {.slides = {slide}}, progress.slice(0, 0.1));
    return *detectNuclei(project, alone.slides.front(), within, progress.slice(0.1, 1));
}

SlideNuclei centresOf(const std::vector<Nucleus>& nuclei, std::span<const SlideOutline> regions) {
    return {.centres = {std::from_range, nuclei | std::views::transform(&Nucleus::centre)},
            .regions = {std::from_range, regions}};
}

std::optional<SlideNuclei> imported(const Project& project, const CaseSlide& slide,
                                    std::span<const SlideOutline> regions) {
    const auto all = loadImportedNuclei(project, slide.fingerprint);
    if (!all)
        return std::nullopt;
    SlideNuclei nuclei{
        .classes = all->classes, .isImported = true, .regions = {std::from_range, regions}};
    const OutlineSet within(regions);
    for (std::size_t index = 0; index < all->centres.size(); ++index) {
        const SlidePoint centre = all->centres[index];
        if (!within.contains(centre) || !slide.slide->info().bounds.contains(centre))
            continue;
        nuclei.centres.push_back(centre);
        if (!all->labels.empty())
            nuclei.labels.push_back(all->labels[index]);
    }
    return nuclei;
}

} // namespace

SlideNuclei nucleiOf(const Project& project, const CaseSlide& slide, const Progress& progress) {
    return nucleiWithin(project, slide, loadNucleusRegions(project, slide.fingerprint), progress);
}

std::optional<SlideNuclei> knownNuclei(const Project& project, const CaseSlide& slide) {
    if (!slide.slide)
        return std::nullopt;
    const auto regions = loadNucleusRegions(project, slide.fingerprint);
    if (auto nuclei = imported(project, slide, regions))
        return nuclei;
    if (!slide.mpp || !slide.tissue)
        return std::nullopt;
    return detectNuclei(project, slide, OutlineSet(regions), std::nullopt)
        .transform([&](const auto& nuclei) { return centresOf(nuclei, regions); });
}

std::string nucleiKey(const Project& project, const CaseSlide& slide) {
    const std::string source =
        hasImportedNuclei(project, slide.fingerprint)
            ? pixelsKey(slide)
            : detectionKey(slide, stainingOf(slide.entry.stain)) + maskKey(slide);
    return digest(record::pack(source, nucleiStamp(project, slide.fingerprint)));
}

SlideNuclei nucleiWithin(const Project& project, const CaseSlide& slide,
                         std::span<const SlideOutline> regions, const Progress& progress) {
    requirePixels(slide);
    if (auto nuclei = imported(project, slide, regions))
        return std::move(*nuclei);
    return centresOf(detected(project, slide, regions, progress), regions);
}

std::vector<Nucleus> measuredNuclei(const Project& project, const CaseSlide& slide,
                                    std::span<const SlideOutline> regions,
                                    const Progress& progress) {
    requirePixels(slide);
    requireScale(slide);
    if (const auto nuclei = imported(project, slide, regions))
        return measureCentres(slide, nuclei->centres, progress);
    return detected(project, slide, regions, progress);
}

Staining stainingOf(const std::string& stain) {
    return stainKey(stain) == stainKey(haematoxylinEosin) ? Staining::HaematoxylinEosin
                                                          : Staining::HaematoxylinDab;
}

} // namespace stainscope
