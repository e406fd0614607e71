#include "core/pipeline/slide_embedding.h"

#include "core/base/error.h"
#include "core/pipeline/encoder_source.h"
#include "core/pipeline/imported_features.h"
#include "core/pipeline/patch_features.h"

#include <utility>

namespace stainscope {
namespace {

/// As the only slide of a case, which needs no alignment.
CaseSlides openAlone(const Project& project, const SlideEntry& slide) {
    CaseSlides opened = openCase({project.folder, project.settings, {Case{.slides = {slide}}}}, {});
    requireUsable(opened.slides.front());
    return opened;
}

} // namespace

void embedSlide(const Project& project, const SlideEntry& slide, const Runtime& runtime,
                const Progress& progress) {
    const CaseSlides prepared =
        prepareCase(project, openAlone(project, slide), progress.slice(0, 0.1));
    if (importedEncoder(project))
        return;
    std::unique_ptr<nn::Encoder> encoder;
    const auto load = [&]() -> nn::Encoder& {
        encoder = loadProjectEncoder(project, runtime, progress.slice(0.1, 0.15));
        return *encoder;
    };
    encodePatches(project, prepared.slides.front(), load, progress.slice(0.15, 1));
}

bool isSlideEmbedded(const Project& project, const SlideEntry& slide) try {
    const CaseSlides opened = openAlone(project, slide);
    return opened.isPrepared() &&
           (importedEncoder(project) || arePatchesEncoded(project, opened.slides.front()));
} catch (const Error&) {
    return false;
}

std::unique_ptr<nn::Encoder> loadProjectEncoder(const Project& project, const Runtime& runtime,
                                                const Progress& progress) {
    const ProjectSettings& settings = project.settings;
    return loadEncoder(settings.encoder, runtime.device, runtime.hubToken, progress,
                       settings.onlyFloat32 ? std::optional(nn::Precision::Float32) : std::nullopt);
}

} // namespace stainscope
