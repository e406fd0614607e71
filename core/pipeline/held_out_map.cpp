#include "core/pipeline/held_out_map.h"

#include "core/cohort/cache.h"
#include "core/io/files.h"

namespace stainscope {
namespace {

CacheEntry entryOf(const Project& project, const std::string& runKey, const std::string& caseId) {
    return {project, "held-out-maps", digest(record::pack(runKey, caseId))};
}

} // namespace

std::optional<HeldOutMap> heldOutMap(const Project& project, const std::string& runKey,
                                     const std::string& caseId) {
    return entryOf(project, runKey, caseId).load<HeldOutMap>();
}

void storeHeldOutMap(const Project& project, const std::string& runKey, const HeldOutMap& map) {
    entryOf(project, runKey, map.caseId).store(map);
}

} // namespace stainscope
