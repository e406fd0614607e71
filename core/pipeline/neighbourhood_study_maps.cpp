#include "core/base/error.h"
#include "core/pipeline/export/anonymised.h"
#include "core/pipeline/neighbourhood_study.h"

#include <algorithm>
#include <ranges>

namespace stainscope {
namespace {

std::optional<StudyMaps::Map> truthOf(const Project& project, const CaseSlides& slides,
                                      const std::string& nucleusClass,
                                      const nn::NucleusSettings& squares) {
    const NucleusLabels labels = loadNucleusLabels(project, {slides.id});
    if (labels.cases.empty())
        return std::nullopt;
    StudyMaps::Map truth{.title = nucleusClass};
    for (const auto& [slide, nuclei] : std::views::zip(slides.slides, labels.cases.at(slides.id))) {
        PatchGrid& grid =
            truth.patches.grids.emplace_back(squares.side * squares.mpp / slide.mpp.value_or(1));
        for (const auto& [centre, label] : std::views::zip(nuclei.centres, nuclei.labels)) {
            if (label < 0)
                continue;
            grid.corners.push_back(centre - SlidePoint{grid.side, grid.side} * 0.5);
            truth.values.push_back(nuclei.classes[label] == nucleusClass ? 1 : 0);
        }
    }
    const bool hasBoth =
        std::ranges::contains(truth.values, 0) && std::ranges::contains(truth.values, 1);
    return hasBoth ? std::optional(truth) : std::nullopt;
}

} // namespace

StudyMaps loadStudyMaps(const Project& project, const NeighbourhoodStudy& study,
                        const std::string& caseId, const Progress& progress) {
    StudyMaps maps{.synthetic = study.synthetic};
    for (const NeighbourhoodStudy::Row& row : study.rows)
        if (auto map = heldOutMap(project, row.run.runKey, caseId); map && !map->attention.empty())
            maps.attention.push_back(
                {row.run.contender.title, std::move(map->patches), std::move(map->attention)});
    if (maps.attention.empty())
        throw Error("The study has no attention map of case {}: it was not tested on, or the "
                    "cache was emptied since.",
                    caseId);

    const nn::Settings& settings = study.rows.front().run.contender.settings;
    maps.ofNuclei = nn::usesNuclei(settings.architecture);
    maps.slides = prepareCase(project, openCase(project, caseId), progress);
    maps.truth = truthOf(project, maps.slides, study.nucleusClass, settings.nuclei);
    return maps;
}

StudyMaps anonymised(StudyMaps maps, const Anonymiser& anonymiser) {
    maps.slides = anonymised(std::move(maps.slides), anonymiser);
    if (maps.truth)
        maps.truth->title = anonymiser.scrubbed(maps.truth->title);
    return maps;
}

} // namespace stainscope
