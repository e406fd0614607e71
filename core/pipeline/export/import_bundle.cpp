#include "core/base/error.h"
#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/annotations/interchange.h"
#include "core/cohort/format_version.h"
#include "core/cohort/reading/reading_store.h"
#include "core/cohort/zip_archive.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/export/bundle_contents.h"
#include "core/pipeline/export/case_bundle.h"
#include "core/pipeline/export/known_slides.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <ranges>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxJsonBytes = 16'000'000;
constexpr auto receivedMark = " (received)";

struct SentSlide {
    std::string stain;
    std::string fingerprint;
};

std::vector<SentSlide> readManifest(ZipReader& zip, const fs::path& path) {
    return readVersioned(
        path, zip.readJson(bundle::manifestName, maxJsonBytes), [&](const nlohmann::json& stored) {
            std::vector<SentSlide> slides;
            for (const nlohmann::json& slide : stored.at("slides"))
                slides.push_back(
                    {slide.at("stain").get<std::string>().substr(0, 80), slide.at("fingerprint")});
            if (slides.empty() || slides.size() > maxBundleEntries)
                throw Error("{} is damaged: it lists {} slides.", path.string(), slides.size());
            return slides;
        });
}

/// Only names that we write ourselves are ever joined to a path.
bool isForReading(const std::string& name) {
    static const QRegularExpression ours(
        R"(\A(?:report\.pdf|figures/[a-z0-9-]{1,60}\.png|tables/[a-z0-9-]{1,60}\.csv)\z)");
    return ours.match(QString::fromStdString(name)).hasMatch();
}

/// The case that has most of the slides.
std::string matchingCase(const Project& project, const std::vector<SentSlide>& sent,
                         const fs::path& path, const Progress& progress) {
    std::map<std::ptrdiff_t, std::vector<std::string>> casesByMatches;
    for (std::size_t index = 0; index < project.cases.size(); ++index) {
        progress.step(index, project.cases.size()).report(0, "Looking for the slides");
        const auto own = knownSlides(project, project.cases[index]).fingerprints;
        if (const auto matches = std::ranges::count_if(sent, [&](const auto& slide) {
                return std::ranges::contains(own, slide.fingerprint);
            }))
            casesByMatches[matches].push_back(project.cases[index].id);
    }
    if (casesByMatches.empty())
        throw Error(
            "This project has none of the slides that {} was made from ({}). A bundle holds "
            "no slides: ask for them, add them under any name, and import it again. Its "
            "report opens with any zip program.",
            path.string(), joined(sent | std::views::transform(&SentSlide::stain)));
    const std::vector<std::string>& best = casesByMatches.rbegin()->second;
    if (best.size() > 1)
        throw Error("The slides of {} are in several cases ({}), so it is not clear whose it is.",
                    path.string(), joined(best));
    return best.front();
}

/// Our own annotations may come back with identifiers taken out of their texts.
void restoreOwnTexts(std::vector<Annotation>& read, const std::vector<Annotation>& existing,
                     const Anonymiser& anonymiser) {
    std::map<std::string_view, const Annotation*> byId;
    for (const Annotation& own : existing)
        byId[own.id] = &own;
    const auto restore = [&](std::string& text, const std::string& own) {
        if (text != own && text == anonymiser.scrubbed(own))
            text = own;
    };
    for (Annotation& annotation : read) {
        if (const auto own = byId.find(annotation.id); own != byId.end()) {
            restore(annotation.name, own->second->name);
            restore(annotation.note, own->second->note);
            restore(annotation.classification.name, own->second->classification.name);
        }
    }
}

/// Outlines that would change the user's own focus score get classes of their own.
std::vector<Annotation> newAmong(std::vector<Annotation> read, const CaseSlide& slide,
                                 const std::vector<Annotation>& existing) {
    std::vector<Annotation> added = planAnnotationImport(std::move(read), slide, existing).put;
    if (std::ranges::none_of(existing, isGlandOrFocus))
        return added;
    for (Annotation& annotation : added)
        if (isGlandOrFocus(annotation))
            annotation.classification = classNamed(annotation.classification.name + receivedMark);
    return planAnnotationImport(std::move(added), slide, existing).put;
}

/// Marked as received, so that none is filed under a reader of the same name here.
std::vector<Reading> newAmong(std::vector<Reading> sent, const std::vector<ReaderRecord>& here) {
    const auto marked = [](const std::string& name) {
        return name.ends_with(receivedMark) ? name : name + receivedMark;
    };
    for (Reading& reading : sent)
        reading.reader = marked(reading.reader);
    for (const ReaderRecord& record : here)
        std::erase_if(sent, [&](const Reading& reading) {
            return isSameReader(marked(record.reader), reading.reader) &&
                   std::ranges::contains(record.readings, reading.time, &Reading::time);
        });
    return sent;
}

} // namespace

BundleImport importCaseBundle(const Project& project, const fs::path& path,
                              const Progress& progress) {
    ZipReader zip(path);
    const std::vector<std::string> names = zip.names(maxBundleEntries, maxBundleBytes);
    if (!std::ranges::contains(names, bundle::manifestName))
        throw Error("{} is not a case bundle: it has no {}.", path.string(), bundle::manifestName);
    const std::vector<SentSlide> sent = readManifest(zip, path);
    const std::vector<Reading> readings =
        readingsFromJson(zip.readJson(bundle::readingsName, maxJsonBytes), path);

    BundleImport result{.caseId = matchingCase(project, sent, path, progress.slice(0, 0.7))};
    const CaseSlides slides = openCase(project, result.caseId);
    const std::vector<Annotation> existing = loadCaseAnnotations(project, slides);
    const Anonymiser anonymiser(project);
    std::map<std::string, AnnotationChange> changes;
    for (std::size_t index = 0; index < sent.size(); ++index) {
        const auto slide =
            std::ranges::find(slides.slides, sent[index].fingerprint, &CaseSlide::fingerprint);
        const std::string name = bundle::annotationsName(index);
        if (slide == slides.slides.end() || slide->fingerprint.empty()) {
            result.notes.push_back(std::format(
                "The case lacks the sender's {} slide, so nothing drawn on that was imported.",
                sent[index].stain));
        } else if (slide->slide && std::ranges::contains(names, name) &&
                   !changes.contains(slide->fingerprint)) {
            auto read = parseAnnotations(
                zip.read(name, maxBundleBytes), std::format("{} in {}", name, path.string()),
                slide->slide->info().bounds, progress.slice(0.7, 1).step(index, sent.size()));
            restoreOwnTexts(read, existing, anonymiser);
            const std::size_t count = read.size();
            const auto& added = changes[slide->fingerprint].put =
                newAmong(std::move(read), *slide, existing);
            result.newAnnotations += added.size();
            result.knownAnnotations += count - added.size();
        }
    }
    std::map<std::string, std::string> files;
    for (const std::string& name : names | std::views::filter(isForReading))
        files[name] = zip.read(name, maxBundleBytes);
    const ReaderRecords here =
        loadReaderRecords({.folder = project.folder, .cases = {{.id = result.caseId}}});
    result.notes.append_range(here.problems);
    const std::vector<Reading> newReadings = newAmong(readings, here.records);
    progress.report(1);

    result.folder = project.folder / "received" /
                    safeFileName(result.caseId + '-' + digest(zip.checksums()).substr(0, 8));
    for (const auto& [name, bytes] : files)
        writeFile(result.folder / name, bytes);
    for (const auto& [fingerprint, change] : changes)
        if (!change.isEmpty())
            saveAnnotationChange(project, fingerprint, change);
    importReadings(project, result.caseId, newReadings);
    result.newReadings = newReadings.size();
    return result;
}

} // namespace stainscope
