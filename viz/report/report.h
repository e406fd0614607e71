#pragma once

#include "core/pipeline/export/case_bundle.h"
#include "core/pipeline/export/cohort_report.h"
#include "viz/figures/figure.h"

#include <QPageSize>
#include <QString>

#include <string>
#include <utility>
#include <vector>

// These may run on any thread, and need no display. On a worker they wait for the application's
// event loop to draw their charts.
namespace stainscope {

struct Report {
    QString title;
    std::vector<Figure> pages;
    /// Those on the pages, each under a fixed name.
    std::vector<std::pair<std::string, Figure>> figures;
};

/// Letter in the United States and Canada, and A4 elsewhere.
QPageSize usualPaper();

Report layOutReport(const CaseReport& content, const QPageSize& paper = usualPaper(),
                    const Progress& progress = {});
Report layOutReport(const CohortReport& content, const QPageSize& paper = usualPaper(),
                    const Progress& progress = {});

/// The PDF's bytes.
std::string reportPdf(const Report& report, const Progress& progress = {});

/// The zip's bytes.
std::string caseBundle(const CaseReport& content, const QPageSize& paper = usualPaper(),
                       const Progress& progress = {});

} // namespace stainscope
