#include "core/pipeline/slide_keys.h"

#include "core/io/files.h"
#include "core/io/record.h"
#include "core/pipeline/embedder.h"
#include "core/pipeline/imported_features.h"
#include "core/tissue/nucleus_detector.h"

#include <QFileInfo>

namespace stainscope {
namespace {

/// Raise it when the same patch gives other features.
constexpr int featuresMethodVersion = 1;
constexpr auto featurePrecision = "float32";

} // namespace

std::string pixelsKey(const CaseSlide& slide) {
    // The file's size shows a repair or a finished copy that the fingerprint's sample would miss.
    return record::pack(slide.fingerprint, QFileInfo(slide.entry.path).size(),
                        slide.mpp.value_or(0));
}

std::string maskKey(const CaseSlide& slide) {
    return record::pack(tissueKey(slide), slide.edits.regions);
}

std::span<const LandmarkPair> landmarksBetween(const CaseSlide& reference, const CaseSlide& slide) {
    const auto found = slide.edits.landmarks.find(reference.fingerprint);
    return found == slide.edits.landmarks.end() ? std::span<const LandmarkPair>() : found->second;
}

std::string tissueKey(const CaseSlide& slide) {
    return digest(record::pack(tissueMethodVersion, pixelsKey(slide)));
}

std::string alignmentKey(const CaseSlide& reference, const CaseSlide& slide) {
    const auto landmarks = landmarksBetween(reference, slide);
    return digest(record::pack(alignmentMethodVersion, maskKey(reference), maskKey(slide),
                               std::vector(landmarks.begin(), landmarks.end())));
}

std::string detectionKey(const CaseSlide& slide, Staining staining) {
    return digest(record::pack(nucleusMethodVersion, staining, pixelsKey(slide)));
}

std::string featuresKey(const Project& project, const CaseSlide& slide) {
    return digest(record::pack(featuresMethodVersion, std::string(featurePrecision),
                               featureIdentity(project), project.settings.patchMpp,
                               pixelsKey(slide)));
}

std::string caseKey(const Project& project, const CaseSlides& slides) {
    const std::size_t reference = referenceOf(slides.slides);
    std::string key = record::pack(project.settings.minTissueShare);
    for (const CaseSlide& slide : slides.slides) {
        key += record::pack(slide.entry.stain, featuresKey(project, slide));
        if (slide.slide)
            key += alignmentKey(slides.slides[reference], slide);
        if (slide.slide && !slide.entry.features.empty())
            key += importedFingerprint(slide.entry.features);
    }
    return digest(key);
}

} // namespace stainscope
