#pragma once

#include "core/cohort/reading/score_sheet.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// Scores with a copy of their sheet, so that they keep their meaning if that is changed.
struct FilledSheet {
    ScoreSheet sheet;
    /// By item name. An item that was not scored is absent.
    std::map<std::string, int> scores;

    friend bool operator==(const FilledSheet&, const FilledSheet&) = default;
};

/// What a reader makes of a case.
struct Assessment {
    std::string diagnosis;
    std::string comment;
    /// Only those with a score, and each title once.
    std::vector<FilledSheet> sheets;

    /// Null if nothing on that sheet is scored.
    [[nodiscard]] const FilledSheet* find(const std::string& sheetTitle) const;
    /// No score clears the item. A sheet that was begun keeps the form that it had then.
    void setScore(const ScoreSheet& sheet, const std::string& item, std::optional<int> score);

    friend bool operator==(const Assessment&, const Assessment&) = default;
};

/// An assessment that its reader has committed to. It never changes: an amendment is another one.
struct Reading {
    std::string reader;
    /// ISO 8601, in UTC.
    std::string time;
    /// The reader had never been shown a model's answer for the case.
    bool blind = false;
    /// The reader had been shown the case's label.
    bool sawLabel = false;
    Assessment assessment;

    friend bool operator==(const Reading&, const Reading&) = default;
};

/// One reader's work on one case.
struct ReaderRecord {
    std::string caseId;
    std::string reader;
    /// The original, then its amendments.
    std::vector<Reading> readings;
    /// Begun, and not yet committed.
    std::optional<Assessment> draft;

    /// The draft, or else the latest reading's.
    [[nodiscard]] Assessment current() const;
    /// A draft that comes to equal the latest reading, or to be empty before the first, ends.
    void changeDraft(const std::function<void(Assessment&)>& change);
    /// The latest reading that was as blind as the original. Null if the original was not blind.
    [[nodiscard]] const Reading* blindReading() const;
};

/// Names that differ only in letter case or outer spaces are one reader's.
bool isSameReader(const std::string& first, const std::string& second);

/// "Blind", "Not blind" or "Blind to the model, label seen".
std::string describeBlindness(const Reading& reading);

nlohmann::json toJson(const Assessment& assessment);
Assessment assessmentFromJson(const nlohmann::json& stored, const std::filesystem::path& source);

/// Of the files in a project's `readings` folder, and of readingsToJson().
constexpr int readingFormatVersion = 1;

/// A versioned document that names readers, and no case.
nlohmann::json readingsToJson(const std::vector<Reading>& readings);
/// Checks all of it, and throws an Error that names `source`.
std::vector<Reading> readingsFromJson(const nlohmann::json& stored,
                                      const std::filesystem::path& source);

} // namespace stainscope
