#pragma once

#include "core/base/progress.h"
#include "core/cohort/annotations/roi.h"
#include "core/pipeline/case_slides.h"
#include "core/tissue/nucleus.h"

#include <vector>

namespace stainscope {

/// A focus is an aggregate of at least so many lymphocytes.
constexpr int leastLymphocytes = 50;

/// What the program sees on a salivary gland's H&E slide.
struct GlandSurvey {
    /// From top to bottom.
    std::vector<SlidePoint> lymphocytes;
    /// Tissue that is rich in nuclei, with the fat and septa within it.
    std::vector<Roi> glands;
    /// Dense aggregates of lymphocytes, of any number. No two overlap.
    std::vector<Roi> aggregates;
};

/// Cached. The slide is prepared. Throws an Error if it cannot show lymphocytes.
GlandSurvey surveyGland(const Project& project, const CaseSlide& slide,
                        const Progress& progress = {});

/// Picks the small, round and dark among one slide's nuclei. Dark is judged against the others, so
/// the strength of the stain does not matter.
class LymphocytePicker {
public:
    void offer(const Nucleus& nucleus);
    /// From top to bottom.
    [[nodiscard]] std::vector<SlidePoint> picked() const;

private:
    std::vector<SlidePoint> centres_;
    std::vector<float> darkness_;
};

} // namespace stainscope
