#pragma once

#include "core/cohort/project.h"

#include <filesystem>
#include <string>
#include <vector>

namespace stainscope {

struct ProjectRequest {
    std::filesystem::path folder;
    /// Folders to search, or single slides.
    std::vector<std::filesystem::path> slides;
    /// A folder of CLAM, TRIDENT or STAMP files, with or without `slides`.
    std::filesystem::path features;
    /// Such as `{stain}-{patient}`. Empty for `PATIENT_STAIN.ext` and `PATIENT/STAIN.ext`.
    std::string pattern;
    std::filesystem::path labels;
    std::string labelColumn;
    /// An empty encoder means the default.
    ProjectSettings settings;
};

struct ProjectPlan {
    Project project;
    /// What was passed over or did not match.
    std::vector<std::string> notes;
};

/// Works out the cases, and writes nothing: saveNewProject() does.
ProjectPlan planProject(const ProjectRequest& request);

/// Labels `project`'s cases from a table, and returns notes on rows and cases that did not match.
std::vector<std::string> applyLabels(Project& project, const std::filesystem::path& table,
                                     const std::string& labelColumn);

} // namespace stainscope
