#include "core/pipeline/patch_nuclei.h"

#include "core/base/error.h"
#include "core/cohort/model_store.h"

#include <algorithm>

namespace stainscope {
namespace {

std::vector<std::string> modelsOfNuclei(const Project& project) {
    std::vector<std::string> withNeighbours;
    std::vector<std::string> without;
    for (const std::string& name : modelNames(project)) {
        try {
            const nn::Settings settings = loadModelCard(project, name).settings;
            if (nn::usesNuclei(settings.architecture))
                (settings.graph.edges == nn::EdgeChoice::None ? without : withNeighbours)
                    .push_back(name);
        } catch (const Error&) {
            // A damaged model says so when it is chosen, and must not keep the others from this.
            continue;
        }
    }
    withNeighbours.append_range(without);
    return withNeighbours;
}

} // namespace

PatchNuclei nucleiOfPatch(const Project& project, const CaseSlides& slides, std::size_t slide,
                          const SlideRect& patch, const std::string& preferredModel,
                          const Runtime& runtime, const Progress& progress) {
    const double right = patch.x + patch.width;
    const double bottom = patch.y + patch.height;
    const std::vector<SlideOutline> square{
        {{patch.x, patch.y}, {right, patch.y}, {right, bottom}, {patch.x, bottom}}};
    PatchNuclei found{
        .nuclei = nucleiWithin(project, slides.slides.at(slide), square, progress.slice(0, 0.5)),
        .models = modelsOfNuclei(project)};
    if (found.nuclei.centres.empty())
        return found;

    std::vector<std::string> asked = found.models;
    std::ranges::stable_partition(asked, [&](const auto& name) { return name == preferredModel; });
    for (const std::string& name : asked) {
        try {
            found.analysis = std::make_shared<Analysis>(
                Analyser(project, name, runtime)
                    .analyseRegion(slides.id, slide, square, progress.slice(0.5, 1)));
            found.refusal.clear();
            break;
        } catch (const Error& error) {
            if (found.refusal.empty())
                found.refusal = error.what();
        }
    }
    return found;
}

} // namespace stainscope
