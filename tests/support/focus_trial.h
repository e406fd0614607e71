#pragma once

#include "core/phantom/gland.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/measure/focus_score.h"

#include <algorithm>
#include <filesystem>
#include <format>

namespace stainscope::test {

/// The focus score that is proposed for a phantom, beside the truth.
struct FocusTrial {
    FocusScore proposed;
    int planted = 0;
    /// How many of the planted have a proposed focus's middle within them.
    int found = 0;
    double glandArea = 0;

    [[nodiscard]] int miss() const { return proposed.focusCount - planted; }
};

/// The slide and the cache go into `folder`.
inline FocusTrial tryFocusProposal(phantom::CaseSpec spec, const std::filesystem::path& folder) {
    spec.stains = {"H&E"};
    const std::string id = std::format("p{}", spec.seed);
    const phantom::CaseTruth truth = phantom::writeCase(spec, folder, id);
    const Project project{
        .folder = folder,
        .cases = {{.id = id, .slides = {{.stain = "H&E", .path = truth.sections[0].path}}}}};
    const CaseSlides slides = prepareCase(project, openCase(project, id));
    const GlandSurvey survey = surveyGland(project, slides.slides[0]);

    FocusTrial trial{.proposed = scoreFoci(slides, proposeFoci(slides, {}, survey).put, &survey),
                     .planted = static_cast<int>(truth.foci.size()),
                     .glandArea = phantom::Gland(spec).area()};
    for (const phantom::Focus& focus : truth.foci)
        trial.found += std::ranges::any_of(trial.proposed.foci, [&](const LymphoidFocus& one) {
            return distance(truth.sections[0].toCase(one.place), focus.centre) <
                   focus.radiusMicrons;
        });
    return trial;
}

} // namespace stainscope::test
