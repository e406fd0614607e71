#pragma once

#include "core/base/progress.h"
#include "core/cohort/pseudonyms.h"
#include "core/io/table.h"
#include "core/pipeline/case_slides.h"

#include <string>

namespace stainscope {

/// nucleiOf() with the measurements, a row each. It can be imported again.
ResultTable nucleiTable(const Project& project, const std::string& caseId, const CaseSlide& slide,
                        const Anonymiser& anonymiser, const Progress& progress = {});

} // namespace stainscope
