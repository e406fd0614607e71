#include "ui/project/slide_source.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <QScopeGuard>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace stainscope {

namespace {

namespace fs = std::filesystem;

constexpr auto projectFile = "project.json";
constexpr auto sourceFile = "source.json";

fs::path existingPath(const fs::path& path) {
    std::error_code failure;
    fs::path resolved = fs::canonical(path, failure);
    if (failure)
        throw Error("Cannot open {}: {}.", path.string(), failure.message());
    // A link's own name may be what tells the patient and the stain.
    return fs::is_directory(resolved) ? resolved : fs::absolute(path).lexically_normal();
}

fs::path projectFolderFor(const SlideSource& source, const fs::path& projectsFolder) {
    const fs::path& first = source.slides.empty() ? source.features : source.slides.front();
    const nlohmann::json key{source.slides, source.features};
    return projectsFolder / digest(key.dump()).substr(0, 12) / first.stem();
}

ProjectPlan plan(const SlideSource& source, const fs::path& folder, ProjectSettings settings) {
    return planProject({.folder = folder,
                        .slides = source.slides,
                        .features = source.features,
                        .pattern = source.pattern,
                        .settings = std::move(settings)});
}

} // namespace

std::optional<SlideSource> loadSlideSource(const Project& project) {
    if (!fs::exists(project.folder / sourceFile))
        return std::nullopt;
    const nlohmann::json json = readJson(project.folder / sourceFile);
    return SlideSource{json.at("slides"), json.at("features"), json.at("pattern"),
                       json.at("notes")};
}

void saveSlideSource(const Project& project, const SlideSource& source) {
    writeJson(project.folder / sourceFile, {{"slides", source.slides},
                                            {"features", source.features},
                                            {"pattern", source.pattern},
                                            {"notes", source.notes}});
}

void searchAgain(Project& project, SlideSource& source) {
    // Only the cases are wanted, and the project's own encoder may be out of reach just now.
    ProjectSettings settings = project.settings;
    settings.encoder.clear();
    auto [found, notes] = plan(source, project.folder, settings);
    std::map<std::string, Case> earlier;
    for (Case& each : project.cases)
        earlier.emplace(each.id, std::move(each));

    std::set<std::pair<fs::path, fs::path>> files;
    for (Case& each : found.cases) {
        if (auto same = earlier.extract(each.id)) {
            each.label = std::move(same.mapped().label);
            each.columns = std::move(same.mapped().columns);
        }
        for (const SlideEntry& slide : each.slides)
            files.emplace(slide.path, slide.features);
    }
    for (auto& [id, missing] : earlier) {
        const bool regrouped = std::ranges::any_of(missing.slides, [&](const SlideEntry& slide) {
            return files.contains({slide.path, slide.features});
        });
        if (!missing.label.empty() && !regrouped)
            found.cases.push_back(std::move(missing));
    }
    project.cases = std::move(found.cases);
    source.notes = std::move(notes);
}

OpenedProject openSource(SlideSource source, const fs::path& projectsFolder) {
    for (fs::path& path : source.slides)
        path = existingPath(path);
    std::ranges::sort(source.slides);
    if (!source.features.empty())
        source.features = existingPath(source.features);

    if (source.slides.size() == 1) {
        const fs::path& only = source.slides.front();
        const fs::path folder = only.filename() == projectFile ? only.parent_path() : only;
        if (isProject(folder))
            return {.project = loadProject(folder)};
    }

    const fs::path folder = projectFolderFor(source, projectsFolder);
    if (isProject(folder)) {
        return {.project = updateProject(folder, [&](Project& project) {
                    source = loadSlideSource(project).value_or(source);
                    searchAgain(project, source);
                    saveSlideSource(project, source);
                })};
    }
    auto [project, notes] = plan(source, folder, {});
    source.notes = notes;
    saveNewProject(project);
    saveSlideSource(project, source);
    return {std::move(project), true, std::move(notes)};
}

Project copyProject(const Project& project, const fs::path& folder, const Progress& progress) {
    if (fs::exists(folder) && !fs::is_empty(folder))
        throw Error("{} is not empty. Choose a new folder for the project.", folder.string());

    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(project.folder)) {
        if (entry.is_regular_file() && entry.path() != project.folder / projectFile)
            files.push_back(entry.path());
    }
    // A half-filled folder would be refused at the next try.
    auto takeBack = qScopeGuard([&] {
        std::error_code ignored;
        for (const fs::path& file : files)
            fs::remove_all(folder / *file.lexically_relative(project.folder).begin(), ignored);
    });
    for (std::size_t done = 0; const fs::path& file : files) {
        progress.report(static_cast<double>(done++) / static_cast<double>(files.size()));
        const fs::path copy = folder / file.lexically_relative(project.folder);
        fs::create_directories(copy.parent_path());
        fs::copy_file(file, copy);
    }
    // Last, so that a copy that was broken off is no project.
    Project copied = project;
    copied.folder = folder;
    saveNewProject(copied);
    takeBack.dismiss();
    return copied;
}

} // namespace stainscope
