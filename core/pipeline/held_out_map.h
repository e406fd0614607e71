#pragma once

#include "core/pipeline/embedder.h"

#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// Where a run's networks looked in a test case, which they had never seen.
struct HeldOutMap {
    std::string caseId;
    CasePatches patches;
    /// As Explanation::attention.
    std::vector<float> attention;
};

/// From the cache. Empty unless the run has tested the case.
std::optional<HeldOutMap> heldOutMap(const Project& project, const std::string& runKey,
                                     const std::string& caseId);

void storeHeldOutMap(const Project& project, const std::string& runKey, const HeldOutMap& map);

} // namespace stainscope
