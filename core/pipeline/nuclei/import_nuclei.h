#pragma once

#include "core/base/progress.h"
#include "core/cohort/project.h"
#include "core/pipeline/nuclei/nuclei_store.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

enum class CentreUnit { Pixels, Microns };

struct NucleiImportRequest {
    /// CSV or TSV, QuPath's measurement table, or QuPath's GeoJSON.
    std::filesystem::path file;
    /// Needed if the file names no images. If it does, rows of other cases or stains are left out.
    std::string caseId;
    std::string stain;
    /// For columns whose names state no unit. Level-0 pixels if empty.
    std::optional<CentreUnit> unit;
};

struct SlideImport {
    std::string caseId;
    std::string stain;
    std::string fingerprint;
    ImportedNuclei nuclei;
    /// The slide has other imported centres now.
    bool replaces = false;
};

struct NucleiImport {
    std::vector<SlideImport> slides;
    /// Whole sentences that account for every row that was left out.
    std::vector<std::string> notes;
};

/// Reads the file and matches it to slides, but changes nothing. Throws an Error if no centre fits.
NucleiImport planNucleiImport(const Project& project, const NucleiImportRequest& request,
                              const Progress& progress = {});

void applyNucleiImport(const Project& project, const NucleiImport& planned);

} // namespace stainscope
