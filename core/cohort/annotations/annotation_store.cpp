#include "core/cohort/annotations/annotation_store.h"

#include "core/cohort/annotations/formats.h"
#include "core/cohort/format_version.h"
#include "core/io/files.h"

#include <QLockFile>
#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

namespace stainscope {
namespace {

namespace fs = std::filesystem;
using namespace annotation_formats;
using nlohmann::json;

constexpr int annotationsVersion = 1;
/// More are folded into one.
constexpr std::size_t mostChangeFiles = 64;

fs::path changesFolder(const Project& project, const std::string& fingerprint) {
    return project.folder / "annotations" / safeFileName(fingerprint);
}

fs::path classesFolder(const Project& project) {
    return project.folder / "annotations" / "classes";
}

/// In the order of their names. What a killed save or a file manager left does not match.
std::vector<fs::path> filesIn(const fs::path& folder, const QRegularExpression& name) {
    std::vector<fs::path> files;
    std::error_code failure;
    for (const fs::path& file : fs::directory_iterator(folder, failure))
        if (name.match(toQString(file.filename())).hasMatch())
            files.push_back(file);
    if (failure && failure != std::errc::no_such_file_or_directory)
        throw Error("Cannot read the folder {}: {}.", folder.string(), failure.message());
    std::ranges::sort(files);
    return files;
}

/// A name is one more than the highest before it, and then a random part for the sake of two
/// programs that save at once.
std::vector<fs::path> changeFiles(const fs::path& folder) {
    static const QRegularExpression name(R"(^\d{9}-[0-9a-f]{8}\.json$)");
    return filesIn(folder, name);
}

void writeChange(const fs::path& file, const AnnotationChange& change) {
    writeFile(file,
              writeGeoJson({{"format_version", annotationsVersion}, {"removed", change.removed}},
                           change.put));
}

AnnotationChange readChange(const fs::path& file) {
    const auto removedIn = [&](const json& document) {
        return readVersioned(
            file, document,
            [](const json& stored) { return stored.at("removed").get<std::vector<std::string>>(); },
            annotationsVersion);
    };
    Harvest harvest(file.string(), Harvest::From::Project);
    json rest;
    try {
        rest = readGeoJson(readFile(file), harvest);
    } catch (const Error&) {
        // A newer format is the better explanation.
        removedIn(readJson(file));
        throw;
    }
    return {.put = harvest.take(), .removed = removedIn(rest)};
}

std::vector<Annotation> replay(const std::vector<fs::path>& files) {
    std::vector<Annotation> annotations;
    for (const fs::path& file : files)
        applyChange(annotations, readChange(file));
    return annotations;
}

/// The first file takes the sum of all, and the others go oldest first. Whichever of them are left
/// after a kill only repeat what the sum already has.
void fold(const fs::path& folder) {
    QLockFile lock(toQString(folder / "folding.lock"));
    lock.setStaleLockTime(std::chrono::minutes(10));
    if (!lock.tryLock())
        return;
    const std::vector<fs::path> files = changeFiles(folder);
    try {
        writeChange(files.at(0), {.put = replay(files)});
    } catch (const Error&) {
        // Nothing is lost by not folding, and a damaged file is reported when it is loaded.
        return;
    }
    std::error_code failure;
    for (std::size_t index = 1; index < files.size() && !failure; ++index)
        fs::remove(files[index], failure);
}

std::map<std::string, std::uint32_t> ownClassColours(const Project& project) {
    static const QRegularExpression name(R"(^[0-9a-f]{32}\.json$)");
    std::map<std::string, std::uint32_t> colours;
    for (const fs::path& file : filesIn(classesFolder(project), name))
        readVersioned(
            file, readJson(file),
            [&](const json& stored) { colours[stored.at("name")] = stored.at("colour"); },
            annotationsVersion);
    return colours;
}

} // namespace

std::vector<Annotation> loadAnnotations(const Project& project, const std::string& fingerprint) {
    const fs::path folder = changesFolder(project, fingerprint);
    std::optional<std::vector<Annotation>> annotations;
    while (!annotations) {
        const std::vector<fs::path> files = changeFiles(folder);
        try {
            annotations = replay(files);
        } catch (const Error&) {
            // Unless another program has just folded them.
            if (std::ranges::includes(changeFiles(folder), files))
                throw;
        }
    }
    const auto colours = ownClassColours(project);
    for (Annotation& annotation : *annotations) {
        annotation.slide = fingerprint;
        if (const auto own = colours.find(annotation.classification.name); own != colours.end())
            annotation.classification.colour = own->second;
    }
    return std::move(*annotations);
}

void saveAnnotationChange(const Project& project, const std::string& fingerprint,
                          const AnnotationChange& change) {
    if (change.isEmpty())
        return;
    const fs::path folder = changesFolder(project, fingerprint);
    makeFolder(folder);
    const std::vector<fs::path> files = changeFiles(folder);
    const int last = files.empty() ? 0 : std::stoi(files.back().filename().string());
    writeChange(folder / std::format("{:09}-{:.8}.json", last + 1, newAnnotationId()), change);
    if (files.size() >= mostChangeFiles)
        fold(folder);
}

std::vector<AnnotationClass> loadAnnotationClasses(const Project& project) {
    std::map<std::string, std::uint32_t> own = ownClassColours(project);
    std::vector<AnnotationClass> classes = standardClasses();
    for (AnnotationClass& standard : classes)
        if (const auto recoloured = own.extract(standard.name))
            standard.colour = recoloured.mapped();
    for (const auto& [name, colour] : own)
        classes.push_back({name, colour});
    return classes;
}

void saveAnnotationClass(const Project& project, const AnnotationClass& added) {
    writeJson(
        classesFolder(project) / (digest(added.name) + ".json"),
        {{"format_version", annotationsVersion}, {"name", added.name}, {"colour", added.colour}});
}

} // namespace stainscope
