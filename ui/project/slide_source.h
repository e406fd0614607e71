#pragma once

#include "core/base/progress.h"
#include "core/pipeline/new_project.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Slides that are opened without a project get one in the user's own folder, so that nothing is
// written beside them, and opening them again finds the same project. These wait for files.
namespace stainscope {

/// What such a project was made from.
struct SlideSource {
    /// Folders to search, or single slides.
    std::vector<std::filesystem::path> slides;
    std::filesystem::path features;
    std::string pattern;
    /// What the last search passed over.
    std::vector<std::string> notes;
};

struct OpenedProject {
    Project project;
    /// The slides had never been opened before.
    bool isNew = false;
    std::vector<std::string> notes;
};

/// `source` may also name a project, or its project.json.
OpenedProject openSource(SlideSource source, const std::filesystem::path& projectsFolder);

/// Empty for a project that was made in another way.
std::optional<SlideSource> loadSlideSource(const Project& project);
void saveSlideSource(const Project& project, const SlideSource& source);

/// Finds the project's cases again, and renews the source's notes. Labels stay, and so does a
/// labelled case whose files are missing just now.
void searchAgain(Project& project, SlideSource& source);

/// With its models, edits and cache. Throws an Error unless `folder` is new or empty.
Project copyProject(const Project& project, const std::filesystem::path& folder,
                    const Progress& progress);

} // namespace stainscope
