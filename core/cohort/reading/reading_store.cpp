#include "core/cohort/reading/reading_store.h"

#include "core/cohort/file_lock.h"
#include "core/cohort/format_version.h"
#include "core/cohort/reading/reading_files.h"
#include "core/io/files.h"
#include "core/io/text.h"

#include <QDateTime>

#include <algorithm>

namespace stainscope {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

fs::path caseFolder(const Project& project, const std::string& caseId) {
    return project.folder / "readings" / fileKey(caseId);
}

std::string readerFileName(const std::string& reader) {
    if (trimmed(reader).empty())
        throw Error("A reading needs the name of its reader.");
    return fileKey(folded(trimmed(reader))) + ".json";
}

fs::path exposureFile(const Project& project, const std::string& reader) {
    return project.folder / "readings" / "shown" / readerFileName(reader);
}

bool isThere(const fs::path& file) {
    std::error_code failure;
    return fs::exists(file, failure);
}

ReaderRecord loadRecord(const fs::path& file) {
    const auto read = [&](const json& stored) {
        ReaderRecord record{.caseId = stored.at("case"),
                            .reader = stored.at("reader"),
                            .readings = readingsFromJson(stored, file)};
        if (!stored.at("draft").is_null())
            record.draft = assessmentFromJson(stored["draft"], file);
        return record;
    };
    return readVersioned(file, readSmallJson(file), read, readingFormatVersion);
}

ReaderRecord updateRecord(const Project& project, const std::string& caseId,
                          const std::string& reader,
                          const std::function<void(ReaderRecord&)>& change) {
    const fs::path file = caseFolder(project, caseId) / readerFileName(reader);
    const FileLock lock(file);
    ReaderRecord record =
        isThere(file) ? loadRecord(file) : ReaderRecord{.caseId = caseId, .reader = reader};
    change(record);
    json stored = readingsToJson(record.readings);
    stored.update({{"case", record.caseId},
                   {"reader", record.reader},
                   {"draft", record.draft ? toJson(*record.draft) : json()}});
    writeJson(file, stored);
    return record;
}

} // namespace

ReaderRecords loadReaderRecords(const Project& project) {
    ReaderRecords found;
    for (const Case& each : project.cases) {
        for (const fs::path& file : jsonFilesIn(caseFolder(project, each.id))) {
            try {
                found.records.push_back(loadRecord(file));
            } catch (const Error& error) {
                found.problems.emplace_back(error.what());
            }
        }
    }
    return found;
}

std::vector<Reading> loadReadings(const Project& project, const std::string& caseId) {
    std::vector<Reading> readings;
    for (const fs::path& file : jsonFilesIn(caseFolder(project, caseId)))
        readings.append_range(loadRecord(file).readings);
    return readings;
}

void importReadings(const Project& project, const std::string& caseId,
                    const std::vector<Reading>& readings) {
    std::map<std::string, std::vector<Reading>> byReader;
    for (const Reading& reading : readings)
        byReader[reading.reader].push_back(reading);
    for (const auto& theirs : byReader) {
        updateRecord(project, caseId, theirs.first, [&](ReaderRecord& record) {
            // An export may have left words out of a comment, so a reading is known by its time.
            std::set<std::string> known;
            for (const Reading& reading : record.readings)
                known.insert(reading.time);
            for (const Reading& reading : theirs.second) {
                if (known.insert(reading.time).second)
                    record.readings.push_back(reading);
            }
            std::ranges::stable_sort(record.readings, {}, &Reading::time);
        });
    }
}

ReaderRecord changeDraft(const Project& project, const std::string& caseId,
                         const std::string& reader,
                         const std::function<void(Assessment&)>& change) {
    return updateRecord(project, caseId, reader,
                        [&](ReaderRecord& record) { record.changeDraft(change); });
}

bool Exposure::add(const Exposure& more) {
    const std::size_t before = model.size() + label.size();
    model.insert(more.model.begin(), more.model.end());
    label.insert(more.label.begin(), more.label.end());
    return model.size() + label.size() > before;
}

Exposure loadExposure(const Project& project, const std::string& reader) {
    const fs::path file = exposureFile(project, reader);
    const auto read = [](const json& stored) {
        return Exposure{.model = stored.at("model"), .label = stored.at("label")};
    };
    return isThere(file) ? readVersioned(file, readSmallJson(file), read, readingFormatVersion)
                         : Exposure();
}

void addExposure(const Project& project, const std::string& reader, const Exposure& more) {
    const fs::path file = exposureFile(project, reader);
    const FileLock lock(file);
    if (Exposure all = loadExposure(project, reader); all.add(more))
        writeJson(file, {{"format_version", readingFormatVersion},
                         {"reader", reader},
                         {"model", all.model},
                         {"label", all.label}});
}

ReaderRecord commitReading(const Project& project, const std::string& caseId,
                           const std::string& reader, const Assessment& assessment,
                           const Exposure& shown) {
    if (trimmed(assessment.diagnosis).empty())
        throw Error("The reading of case {} has no diagnosis.", caseId);
    Exposure exposure = loadExposure(project, reader);
    exposure.add(shown);
    return updateRecord(project, caseId, reader, [&](ReaderRecord& record) {
        Reading reading{
            .reader = reader,
            .time = QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs).toStdString(),
            .blind = !exposure.model.contains(caseId),
            .sawLabel = exposure.label.contains(caseId),
            .assessment = assessment};
        // What the reader knew at an earlier reading, perhaps in another project, they still know.
        for (const Reading& earlier : record.readings) {
            reading.blind = reading.blind && earlier.blind;
            reading.sawLabel = reading.sawLabel || earlier.sawLabel;
        }
        record.readings.push_back(std::move(reading));
        // Another program of the same reader may have added to the draft since.
        if (record.draft == assessment)
            record.draft.reset();
    });
}

} // namespace stainscope
