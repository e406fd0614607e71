#include "core/cohort/project.h"

#include "core/base/error.h"
#include "core/cohort/format_version.h"
#include "core/io/files.h"
#include "core/slide/slide.h"

#include <QLockFile>

#include <algorithm>
#include <cmath>
#include <set>

namespace stainscope {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

fs::path projectFile(const fs::path& folder) {
    return folder / "project.json";
}

void check(const Project& project) {
    const ProjectSettings& settings = project.settings;
    for (const double mpp : {settings.patchMpp, settings.fallbackMpp.value_or(settings.patchMpp)})
        if (!isPlausibleMpp(mpp))
            throw Error("{} µm/px is not a microscope's scale. A 20× scan has about 0.5.", mpp);
    if (std::isnan(settings.minTissueShare) || settings.minTissueShare <= 0 ||
        settings.minTissueShare > 1)
        throw Error("The tissue share must be above 0 and at most 1, not {}.",
                    settings.minTissueShare);
    std::set<std::string_view> ids;
    for (const Case& entry : project.cases)
        if (!ids.insert(entry.id).second)
            throw Error("The project {} lists case {} twice.", project.folder.string(), entry.id);
}

json toJson(const SlideEntry& slide, const fs::path& folder) {
    json result{{"stain", slide.stain}};
    if (!slide.path.empty())
        result["path"] = slide.path.lexically_proximate(folder).generic_string();
    if (!slide.features.empty())
        result["features"] = slide.features.lexically_proximate(folder).generic_string();
    return result;
}

json toJson(const Project& project) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(project.folder));
    json cases = json::array();
    for (const Case& entry : project.cases) {
        json slides = json::array();
        for (const SlideEntry& slide : entry.slides)
            slides.push_back(toJson(slide, folder));
        cases.push_back({{"id", entry.id},
                         {"label", entry.label},
                         {"columns", entry.columns},
                         {"slides", slides}});
    }
    const ProjectSettings& settings = project.settings;
    return {{"format_version", formatVersion},
            {"settings",
             {{"encoder", settings.encoder},
              {"patch_mpp", settings.patchMpp},
              {"min_tissue_share", settings.minTissueShare},
              {"fallback_mpp", settings.fallbackMpp},
              {"only_float32", settings.onlyFloat32}}},
            {"cases", cases}};
}

Case caseFromJson(const json& stored, const fs::path& folder) {
    Case entry{.id = stored.at("id"), .label = stored.at("label"), .columns = stored.at("columns")};
    for (const json& slide : stored.at("slides")) {
        const auto resolve = [&](const char* key) {
            return slide.contains(key) ? (folder / slide[key].get<std::string>()).lexically_normal()
                                       : fs::path();
        };
        entry.slides.push_back({slide.at("stain"), resolve("path"), resolve("features")});
    }
    return entry;
}

Project fromJson(const json& stored, const fs::path& folder) {
    const json& settings = stored.at("settings");
    Project project{.folder = folder,
                    .settings = {.encoder = settings.at("encoder"),
                                 .patchMpp = settings.at("patch_mpp"),
                                 .minTissueShare = settings.at("min_tissue_share"),
                                 .onlyFloat32 = settings.value("only_float32", false)}};
    if (const json& mpp = settings.at("fallback_mpp"); !mpp.is_null())
        project.settings.fallbackMpp = mpp.get<double>();
    for (const json& entry : stored.at("cases"))
        project.cases.push_back(caseFromJson(entry, folder));
    return project;
}

void requireProject(const fs::path& folder) {
    if (!isProject(folder))
        throw Error("{} is not a project: it has no project.json.", folder.string());
}

class ProjectLock {
public:
    explicit ProjectLock(const fs::path& folder) : file_(toQString(folder / "project.lock")) {
        if (file_.tryLock(std::chrono::seconds(10)))
            return;
        throw Error("Cannot change the project {}: {}.", folder.string(),
                    file_.error() == QLockFile::LockFailedError
                        ? "another program is changing it"
                        : "its folder cannot be written to");
    }

private:
    QLockFile file_;
};

} // namespace

const Case& Project::findCase(const std::string& id) const {
    const auto found = std::ranges::find(cases, id, &Case::id);
    if (found == cases.end())
        throw Error("The project {} has no case \"{}\".", folder.string(), id);
    return *found;
}

bool isProject(const fs::path& folder) {
    std::error_code failure;
    return fs::is_regular_file(projectFile(folder), failure);
}

Project loadProject(const fs::path& folder) {
    requireProject(folder);
    const fs::path file = projectFile(folder);
    Project project = readVersioned(file, readJson(file), [&](const json& stored) {
        return fromJson(stored, fs::canonical(folder));
    });
    check(project);
    return project;
}

void saveNewProject(const Project& project) {
    check(project);
    makeFolder(project.folder);
    const ProjectLock lock(project.folder);
    if (isProject(project.folder))
        throw Error("{} already holds a project.", project.folder.string());
    writeJson(projectFile(project.folder), toJson(project));
}

Project updateProject(const fs::path& folder, const std::function<void(Project&)>& change) {
    requireProject(folder);
    const ProjectLock lock(folder);
    Project project = loadProject(folder);
    change(project);
    check(project);
    writeJson(projectFile(folder), toJson(project));
    return project;
}

} // namespace stainscope
