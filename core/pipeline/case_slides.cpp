#include "core/pipeline/case_slides.h"

#include "core/align/align_sections.h"
#include "core/base/error.h"
#include "core/cohort/cache.h"
#include "core/pipeline/imported_features.h"
#include "core/pipeline/slide_keys.h"

#include <algorithm>

namespace stainscope {
namespace {

struct StoredMask {
    SlideRect area;
    int width = 0;
    int height = 0;
    /// Rows as QImage pads them, compressed.
    std::string pixels;
};

StoredMask toStored(const TissueMask& mask) {
    const QImage& ground = mask.ground;
    return {mask.area, ground.width(), ground.height(),
            qCompress(ground.constBits(), ground.sizeInBytes(), 1).toStdString()};
}

TissueMask fromStored(const StoredMask& stored) {
    const QByteArray pixels = qUncompress(QByteArray::fromStdString(stored.pixels));
    const QImage view(reinterpret_cast<const uchar*>(pixels.constData()), stored.width,
                      stored.height, pixels.size() / stored.height, QImage::Format_Grayscale8);
    return {.ground = view.copy(), .area = stored.area};
}

double workingMpp(const CaseSlide& slide) {
    return slide.mpp.value_or(assumedMpp(slide.slide->info()));
}

void chooseMpp(const Project& project, CaseSlide& slide) {
    const SlideInfo& info = slide.slide->info();
    if (slide.edits.mpp && isPlausibleMpp(*slide.edits.mpp)) {
        slide.mpp = slide.edits.mpp;
        slide.mppSource = "set by hand";
    } else if (!info.mpp && project.settings.fallbackMpp) {
        slide.mpp = project.settings.fallbackMpp;
        slide.mppSource = "the project's setting";
    } else {
        slide.mpp = info.mpp;
        slide.mppSource = info.mppSource;
    }
}

CaseSlide openEntry(const Project& project, const SlideEntry& entry) {
    CaseSlide opened{.entry = entry};
    try {
        if (entry.path.empty()) {
            opened.fingerprint = importedFingerprint(entry.features);
            opened.alignment = Alignment(importedMpp(project, entry.features));
            return opened;
        }
        opened.slide = openSlide(entry.path);
        opened.fingerprint = fingerprint(*opened.slide);
        opened.edits = loadSlideEdits(project, opened.fingerprint);
        chooseMpp(project, opened);
        opened.alignment = Alignment(workingMpp(opened));
        return opened;
    } catch (const Error& error) {
        return {.entry = entry, .problem = error.what()};
    }
}

/// Without `progress` it only looks in the cache.
void addTissue(const Project& project, CaseSlide& slide, const std::optional<Progress>& progress) {
    const CacheEntry entry(project, "tissue", tissueKey(slide));
    auto mask = entry.load<StoredMask>().transform(fromStored);
    if (!mask && progress) {
        progress->report(0, std::format("Finding tissue on {}", slide.entry.stain));
        mask = findTissue(*slide.slide, workingMpp(slide), *progress);
        entry.store(toStored(*mask));
    }
    if (mask)
        slide.tissue = std::make_shared<TissueMask>(withDrawnRegions(*mask, slide.edits.regions));
}

Section sectionOf(const CaseSlide& slide) {
    return {.slide = *slide.slide,
            .tissue = *slide.tissue,
            .mpp = workingMpp(slide),
            .mppIsGuess = !slide.mpp};
}

/// Without `progress` it only looks in the cache.
void addAlignment(const Project& project, const CaseSlide& reference, CaseSlide& slide,
                  const std::optional<Progress>& progress) {
    const CacheEntry entry(project, "alignment", alignmentKey(reference, slide));
    auto alignment = entry.load<std::string>().transform(Alignment::fromBytes);
    if (!alignment && progress) {
        progress->report(0, std::format("Aligning {}", slide.entry.stain));
        alignment = alignSections(sectionOf(reference), sectionOf(slide),
                                  landmarksBetween(reference, slide), *progress);
        entry.store(alignment->toBytes());
    }
    if (alignment) {
        slide.alignment = *alignment;
        slide.aligned = true;
    }
}

void complete(const Project& project, CaseSlides& opened, const std::optional<Progress>& progress) {
    const std::size_t reference = referenceOf(opened.slides);
    for (std::size_t index = 0; index < opened.slides.size(); ++index) {
        CaseSlide& slide = opened.slides[index];
        if (!slide.slide)
            continue;
        const auto part = [&](double from, double to) {
            return progress.transform([&](const Progress& whole) {
                return whole.step(index, opened.slides.size()).slice(from, to);
            });
        };
        if (!slide.tissue)
            addTissue(project, slide, part(0, 0.3));
        if (index == reference)
            slide.aligned = true;
        else if (!slide.aligned)
            addAlignment(project, opened.slides[reference], slide, part(0.3, 1));
    }
}

} // namespace

bool CaseSlides::isPrepared() const {
    return std::ranges::all_of(slides, [](const CaseSlide& slide) {
        return !slide.slide || (slide.tissue && slide.aligned);
    });
}

std::size_t referenceOf(const std::vector<CaseSlide>& slides) {
    const auto found =
        std::ranges::find_if(slides, [](const CaseSlide& slide) { return slide.slide != nullptr; });
    return found == slides.end() ? 0 : found - slides.begin();
}

CaseSlides openCase(const Project& project, const std::string& caseId) {
    CaseSlides opened{.id = caseId};
    for (const SlideEntry& entry : project.findCase(caseId).slides)
        opened.slides.push_back(openEntry(project, entry));
    complete(project, opened, std::nullopt);
    return opened;
}

CaseSlides prepareCase(const Project& project, CaseSlides opened, const Progress& progress) {
    complete(project, opened, progress);
    return opened;
}

} // namespace stainscope
