#pragma once

#include "core/io/table.h"
#include "core/pipeline/cohort_summary.h"

#include <map>
#include <string>

namespace stainscope {

/// Tidy tables by name, each with a column `synthetic`. Those that a model cannot fill are absent.
using ExplanationTables = std::map<std::string, ResultTable>;

/// verdict, patches, stains, interactions, layers and edge-types; or for a model of nuclei verdict,
/// nuclei, neighbours and nucleus-attention.
ExplanationTables caseTables(const Analysis& analysis, const CaseSlides& slides,
                             const std::string& label);

/// cases, statistics, stains, interactions, layers, edge-types and nucleus-attention.
ExplanationTables cohortTables(const CohortSummary& cohort);

} // namespace stainscope
