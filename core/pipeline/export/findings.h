#pragma once

#include "core/cohort/pseudonyms.h"
#include "core/cohort/reading/reading.h"
#include "core/pipeline/measure/dab_measurement.h"
#include "core/pipeline/measure/focus_score.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// What people have made of a case.
struct Findings {
    /// Reader by reader, each original before its amendments.
    std::vector<Reading> readings;
    std::vector<Annotation> annotations;
    std::optional<FocusScore> focus;
    /// Why there is no focus score although there are outlines for one.
    std::string focusProblem;
    /// Of all the tissue, on the stains where it has been measured.
    std::vector<StainDab> dab;
    DabThresholds thresholds;
};

/// Fit for export. `slides` are prepared.
Findings findingsOf(const Project& project, const CaseSlides& slides, const Anonymiser& anonymiser,
                    const Progress& progress = {});

Reading anonymised(Reading reading, const Anonymiser& anonymiser);

/// `readings`, `scores`, `annotations`, `dab` and `focus-score`, those that have rows.
std::map<std::string, ResultTable> findingsTables(const Findings& findings,
                                                  const CaseSlides& slides);

} // namespace stainscope
