#include "core/pipeline/nuclei/nuclei_store.h"

#include "core/cohort/format_version.h"
#include "core/io/files.h"
#include "core/tissue/nucleus_detector.h"

#include <algorithm>
#include <ranges>

namespace stainscope {
namespace {

using nlohmann::json;

constexpr int nucleiFormatVersion = 1;

std::filesystem::path centresFile(const Project& project, const std::string& fingerprint) {
    return project.folder / "nuclei" / (fingerprint + ".json");
}

std::filesystem::path regionsFile(const Project& project, const std::string& fingerprint) {
    return project.folder / "nuclei" / (fingerprint + ".regions.json");
}

bool removeFile(const std::filesystem::path& file) {
    std::error_code failure;
    const bool wasThere = std::filesystem::remove(file, failure);
    if (failure)
        throw Error("Cannot remove {}: {}.", file.string(), failure.message());
    return wasThere;
}

/// Two flat lists: a million small arrays would take five times the memory.
json toJson(const std::vector<SlidePoint>& points) {
    return {{"x", points | std::views::transform(&SlidePoint::x) | std::ranges::to<std::vector>()},
            {"y", points | std::views::transform(&SlidePoint::y) | std::ranges::to<std::vector>()}};
}

std::vector<SlidePoint> toPoints(const json& stored) {
    const json& x = stored.at("x");
    const json& y = stored.at("y");
    std::vector<SlidePoint> points;
    for (std::size_t i = 0; i < std::max(x.size(), y.size()); ++i)
        points.push_back({x.at(i), y.at(i)});
    return points;
}

} // namespace

bool hasImportedNuclei(const Project& project, const std::string& fingerprint) {
    return std::filesystem::exists(centresFile(project, fingerprint));
}

std::optional<ImportedNuclei> loadImportedNuclei(const Project& project,
                                                 const std::string& fingerprint) {
    if (!hasImportedNuclei(project, fingerprint))
        return std::nullopt;
    const auto file = centresFile(project, fingerprint);
    const auto read = [&](const json& stored) {
        ImportedNuclei nuclei{toPoints(stored.at("centres")), stored.at("labels"),
                              stored.at("classes")};
        const auto isUnknown = [&](int label) {
            return label < -1 || label >= std::ssize(nuclei.classes);
        };
        if (nuclei.labels.size() != (nuclei.classes.empty() ? 0 : nuclei.centres.size()) ||
            std::ranges::any_of(nuclei.labels, isUnknown))
            throw Error("{} is damaged: its labels do not fit its centres and classes.",
                        file.string());
        return nuclei;
    };
    return readVersioned(file, readJson(file), read, nucleiFormatVersion);
}

void saveImportedNuclei(const Project& project, const std::string& fingerprint,
                        const ImportedNuclei& nuclei) {
    const json stored{{"format_version", nucleiFormatVersion},
                      {"centres", toJson(nuclei.centres)},
                      {"labels", nuclei.labels},
                      {"classes", nuclei.classes}};
    writeFile(centresFile(project, fingerprint), stored.dump());
}

bool forgetImportedNuclei(const Project& project, const std::string& fingerprint) {
    return removeFile(centresFile(project, fingerprint));
}

std::vector<SlideOutline> loadNucleusRegions(const Project& project,
                                             const std::string& fingerprint) {
    const auto file = regionsFile(project, fingerprint);
    if (!std::filesystem::exists(file))
        return {};
    const auto read = [](const json& stored) {
        return stored.at("regions") | std::views::transform(toPoints) |
               std::ranges::to<std::vector>();
    };
    return readVersioned(file, readJson(file), read, nucleiFormatVersion);
}

void saveNucleusRegions(const Project& project, const std::string& fingerprint,
                        const std::vector<SlideOutline>& regions) {
    if (regions.empty()) {
        removeFile(regionsFile(project, fingerprint));
        return;
    }
    json outlines = json::array();
    for (const SlideOutline& outline : regions)
        outlines.push_back(toJson(outline));
    writeJson(regionsFile(project, fingerprint),
              {{"format_version", nucleiFormatVersion}, {"regions", outlines}});
}

std::string nucleiStamp(const Project& project, const std::string& fingerprint) {
    const auto contents = [](const std::filesystem::path& file) {
        return std::filesystem::exists(file) ? digest(readFile(file)) : "";
    };
    const std::string centres = contents(centresFile(project, fingerprint));
    return (centres.empty() ? std::to_string(nucleusMethodVersion) : centres) + "/" +
           contents(regionsFile(project, fingerprint));
}

} // namespace stainscope
