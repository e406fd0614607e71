#include "core/pipeline/embedder.h"

#include "core/base/error.h"
#include "core/io/text.h"
#include "core/pipeline/empty_case.h"
#include "core/pipeline/encoder_source.h"
#include "core/pipeline/imported_features.h"
#include "core/pipeline/patch_features.h"
#include "core/pipeline/slide_embedding.h"

#include <algorithm>
#include <ranges>

namespace stainscope {
namespace {

std::string fileOf(const CaseSlide& slide) {
    return slide.entry.file().string();
}

/// Warnings reach figures and reports, so they name the stain and never the file.
void warnAbout(const CaseSlide& slide, const PatchFeatures& patches,
               std::vector<std::string>& warnings) {
    const std::string& stain = slide.entry.stain;
    if (patches.grid.corners.empty()) {
        warnings.push_back(std::format("No tissue was found on {}, so it was left out.", stain));
        return;
    }
    if (patches.damagedPatches > 0)
        warnings.push_back(
            std::format("{} damaged patches of {} were left out.", patches.damagedPatches, stain));
    if (!slide.alignment.doubt().empty())
        warnings.push_back(std::format(
            "The alignment of {} is doubtful, so no region edges join it to other stains.", stain));
}

nn::SlideFeatures placed(const CaseSlide& slide, const PatchGrid& grid, std::vector<float> values,
                         double patchMicrons) {
    nn::SlideFeatures features{.stain = slide.entry.stain, .values = std::move(values)};
    const bool isAligned = slide.aligned && slide.alignment.doubt().empty();
    const double mpp = patchMicrons / grid.side;
    for (std::size_t patch = 0; patch < grid.corners.size(); ++patch) {
        const SlidePoint centre = grid.patch(patch).centre();
        features.onGlass.push_back({centre.x * mpp, centre.y * mpp});
        if (isAligned)
            features.inCase.push_back(slide.alignment.toCase(centre));
    }
    return features;
}

} // namespace

std::size_t CasePatches::firstNode(std::size_t slide) const {
    std::size_t node = 0;
    for (const PatchGrid& grid : grids | std::views::take(slide))
        node += grid.corners.size();
    return node;
}

CasePatches::Place CasePatches::placeOf(std::size_t node) const {
    Place place{.patch = node};
    while (place.patch >= grids.at(place.slide).corners.size())
        place.patch -= grids[place.slide++].corners.size();
    return place;
}

std::string featureIdentity(const Project& project) {
    const auto imported = importedEncoder(project);
    return imported ? *imported : encoderIdentity(project.settings.encoder);
}

Embedder::Embedder(Project project, Runtime runtime)
    : project_(std::move(project)), runtime_(std::move(runtime)) {}

EmbeddedCase Embedder::embed(const std::string& caseId, const Progress& progress) {
    return embed(openCase(project_, caseId), progress);
}

EmbeddedCase Embedder::embed(CaseSlides opened, const Progress& progress) {
    progress.report(0);
    std::ranges::for_each(opened.slides, requireUsable);

    EmbeddedCase result{.slides = prepareCase(project_, std::move(opened), progress.slice(0, 0.1))};
    result.features.patchMicrons = patchPixels * project_.settings.patchMpp;
    const auto encoder = [&]() -> nn::Encoder& {
        if (!encoder_)
            encoder_ = loadProjectEncoder(project_, runtime_, progress.slice(0.1, 0.15));
        return *encoder_;
    };

    const auto& slides = result.slides.slides;
    for (std::size_t index = 0; index < slides.size(); ++index) {
        const CaseSlide& slide = slides[index];
        PatchFeatures patches =
            importedEncoder(project_)
                ? importPatches(project_, slide)
                : encodePatches(project_, slide, encoder,
                                progress.slice(0.15, 1).step(index, slides.size()));
        warnAbout(slide, patches, result.warnings);
        if (!patches.values.empty()) {
            if (result.features.width != 0 && result.features.width != patches.width)
                throw Error("{} has {} features a patch, where the case's other slides have {}.",
                            fileOf(slide), patches.width, result.features.width);
            result.features.width = patches.width;
        }
        result.features.slides.push_back(
            placed(slide, patches.grid, std::move(patches.values), result.features.patchMicrons));
        result.patches.grids.push_back(std::move(patches.grid));
    }

    if (result.patches.nodeCount() == 0)
        throw EmptyCase("No tissue that fills a patch of {:.0f} µm was found in {}.",
                        result.features.patchMicrons,
                        joined(slides | std::views::transform(fileOf)));
    return result;
}

} // namespace stainscope
