#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

struct SlideEntry {
    std::string stain;
    /// Absolute here and relative on disk. Empty if there are only features.
    std::filesystem::path path;
    /// Features that another tool made, if any.
    std::filesystem::path features;

    /// The file to name in a message.
    [[nodiscard]] const std::filesystem::path& file() const {
        return path.empty() ? features : path;
    }
};

struct Case {
    std::string id;
    /// Empty if unlabelled.
    std::string label;
    /// The label table's other columns, such as a site or a fold.
    std::map<std::string, std::string> columns;
    /// The reference, to which the others are aligned, comes first.
    std::vector<SlideEntry> slides;
};

struct ProjectSettings {
    std::string encoder;
    double patchMpp = 0.5;
    double minTissueShare = 0.3;
    /// For slides that state no µm/px.
    std::optional<double> fallbackMpp;
    /// Features that were computed with 16-bit numbers are neither made nor used.
    bool onlyFloat32 = false;
};

/// What project.json holds. A plain value, so every job works on its own copy.
struct Project {
    std::filesystem::path folder;
    ProjectSettings settings;
    std::vector<Case> cases;

    /// Throws an Error if there is no such case.
    [[nodiscard]] const Case& findCase(const std::string& id) const;
};

bool isProject(const std::filesystem::path& folder);
Project loadProject(const std::filesystem::path& folder);

/// Throws an Error rather than replace a project.
void saveNewProject(const Project& project);

/// Changes the project as it is on disk now, under a lock, so another program's changes survive.
Project updateProject(const std::filesystem::path& folder,
                      const std::function<void(Project&)>& change);

} // namespace stainscope
