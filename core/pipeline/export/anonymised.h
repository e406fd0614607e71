#pragma once

#include "core/cohort/pseudonyms.h"
#include "core/pipeline/cohort_summary.h"

// Copies that are fit to draw or tabulate for export. Their IDs are no longer the project's, so
// they cannot be looked up in it, and tables made from them need no more scrubbing.
namespace stainscope {

CaseSlides anonymised(CaseSlides slides, const Anonymiser& anonymiser);
Analysis anonymised(Analysis analysis, const Anonymiser& anonymiser);
/// With pseudonyms, the cases are sorted by them.
CohortSummary anonymised(CohortSummary cohort, const Anonymiser& anonymiser);

} // namespace stainscope
