#pragma once

#include "core/cohort/project.h"
#include "core/tissue/nucleus.h"

#include <optional>
#include <string>
#include <vector>

// People's work on a slide's nuclei, kept in the project's `nuclei` folder by slide fingerprint.
namespace stainscope {

struct ImportedNuclei {
    std::vector<SlidePoint> centres;
    /// By nucleus: an index into `classes`, or -1. Empty if there are no classes.
    std::vector<int> labels;
    std::vector<std::string> classes;

    friend bool operator==(const ImportedNuclei&, const ImportedNuclei&) = default;
};

std::optional<ImportedNuclei> loadImportedNuclei(const Project& project,
                                                 const std::string& fingerprint);
bool hasImportedNuclei(const Project& project, const std::string& fingerprint);
void saveImportedNuclei(const Project& project, const std::string& fingerprint,
                        const ImportedNuclei& nuclei);

/// Hands the slide back to the detector. False if it had no imported centres.
bool forgetImportedNuclei(const Project& project, const std::string& fingerprint);

/// The regions to which the slide's nuclei are limited. None means the whole slide.
std::vector<SlideOutline> loadNucleusRegions(const Project& project,
                                             const std::string& fingerprint);
void saveNucleusRegions(const Project& project, const std::string& fingerprint,
                        const std::vector<SlideOutline>& regions);

/// Changes with the imported centres, the regions and the detector. Quick: it parses nothing.
std::string nucleiStamp(const Project& project, const std::string& fingerprint);

} // namespace stainscope
