#pragma once

#include "core/pipeline/cohort_summary.h"
#include "core/pipeline/export/findings.h"
#include "core/pipeline/export/provenance.h"

#include <optional>
#include <string>

namespace stainscope {

struct ReportRequest {
    /// Empty for a report without a model.
    std::string modelName;
    Naming naming = Naming::Pseudonyms;
    Runtime runtime;
    /// Not for a reader who has yet to read the case blind.
    bool withReadings = true;
};

/// All that a case's report and bundle show, already anonymised.
struct CaseReport {
    CaseSlides slides;
    std::string label;
    Findings findings;
    std::optional<Analysis> analysis;
    /// Why the model gave no verdict.
    std::string problem;
    /// The other labelled cases that the model was tested on or has judged, and never learnt from.
    CohortSummary cohort;
    Provenance provenance;

    [[nodiscard]] bool synthetic() const {
        return isSynthetic(slides) || (analysis && analysis->synthetic);
    }
};

/// Computes whatever is missing. Throws an Error if the model does not suit the project.
CaseReport gatherCaseReport(const Project& project, const std::string& caseId,
                            const ReportRequest& request, const Progress& progress = {});

} // namespace stainscope
