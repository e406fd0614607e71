#include "core/pipeline/measure/gland_survey.h"

#include "core/base/error.h"
#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/pipeline/measure/cell_map.h"
#include "core/pipeline/measure/each_nucleus.h"
#include "core/pipeline/measure/measurable.h"

#include <algorithm>

namespace stainscope {
namespace {

/// Raise it when the same nuclei give another survey.
constexpr int surveyVersion = 2;

/// In µm². Wide limits, since the knife grazes some and crowding distorts others.
constexpr double smallestLymphocyte = 6;
constexpr double largestLymphocyte = 60;
constexpr double leastRoundness = 0.45;
/// Of the darkness that a tenth of the small, round nuclei exceed.
constexpr double leastDarkness = 0.65;

} // namespace

void LymphocytePicker::offer(const Nucleus& nucleus) {
    if (nucleus.area < smallestLymphocyte || nucleus.area > largestLymphocyte ||
        nucleus.roundness < leastRoundness)
        return;
    centres_.push_back(nucleus.centre);
    darkness_.push_back(nucleus.haematoxylin);
}

std::vector<SlidePoint> LymphocytePicker::picked() const {
    std::vector<SlidePoint> lymphocytes;
    if (centres_.empty())
        return lymphocytes;
    std::vector<float> sorted = darkness_;
    const auto dark = sorted.begin() + std::ssize(sorted) * 9 / 10;
    std::ranges::nth_element(sorted, dark);
    for (std::size_t index = 0; index < centres_.size(); ++index)
        if (darkness_[index] >= leastDarkness * *dark)
            lymphocytes.push_back(centres_[index]);
    std::ranges::sort(lymphocytes, {}, &SlidePoint::y);
    return lymphocytes;
}

GlandSurvey surveyGland(const Project& project, const CaseSlide& slide, const Progress& progress) {
    if (const std::string reason = whyUnmeasurable(slide); !reason.empty())
        throw Error("Cannot look for foci on {}. {}", slide.entry.stain, reason);
    if (*slide.mpp > coarsestCellMpp)
        throw Error("Cannot look for foci on {}. Lymphocytes need {} µm/px or finer, and its slide "
                    "has {:.3g}.",
                    slide.entry.stain, coarsestCellMpp, *slide.mpp);
    const CacheEntry entry(project, "gland",
                           digest(record::pack(surveyVersion, tissueNucleiKey(project, slide))));
    if (auto known = entry.load<GlandSurvey>())
        return std::move(*known);

    progress.report(0, "Looking for lymphocytes");
    CellMap nuclei(slide.tissue->area, *slide.mpp);
    LymphocytePicker picker;
    forEachNucleus(project, slide, slide.tissue->area, progress.slice(0, 0.95),
                   [&](const Nucleus& nucleus) {
                       nuclei.add(nucleus.centre);
                       picker.offer(nucleus);
                   });
    GlandSurvey survey{.lymphocytes = picker.picked(), .glands = nuclei.glands(*slide.tissue)};
    progress.throwIfCancelled();

    CellMap lymphocytes(slide.tissue->area, *slide.mpp);
    for (const SlidePoint centre : survey.lymphocytes)
        lymphocytes.add(centre);
    survey.aggregates = lymphocytes.aggregates();
    entry.store(survey);
    return survey;
}

} // namespace stainscope
