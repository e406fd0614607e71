#pragma once

#include "core/pipeline/export/case_report.h"
#include "core/pipeline/reader_agreement.h"

#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// All that a cohort's report shows, already anonymised.
struct CohortReport {
    struct Row {
        std::string name;
        std::string label;
        std::vector<std::string> stains;
        /// Each reader's latest.
        std::vector<Reading> readings;
        std::optional<double> focusScore;
    };

    /// Every case, sorted by name.
    std::vector<Row> cases;
    /// Empty without a model.
    CohortSummary cohort;
    /// Without the cases' IDs.
    ReaderAgreement agreement;
    Provenance provenance;
    bool synthetic = false;
    /// People's work that could not be read.
    std::vector<std::string> problems;
};

/// Analyses every case that the model did not learn from, unless that is cached.
CohortReport gatherCohortReport(const Project& project, const ReportRequest& request,
                                const Progress& progress = {});

} // namespace stainscope
