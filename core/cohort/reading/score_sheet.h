#pragma once

#include "core/cohort/project.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace stainscope {

/// One thing to score, with a single digit.
struct ScoreItem {
    /// Unique in its sheet.
    std::string name;
    /// The stain that it is read on. May be empty.
    std::string stain;
    int lowest = 0;
    /// What each score means, from `lowest` up.
    std::vector<std::string> levels;

    [[nodiscard]] int highest() const { return lowest + static_cast<int>(levels.size()) - 1; }
    [[nodiscard]] bool allows(int score) const { return score >= lowest && score <= highest(); }
    [[nodiscard]] const std::string& meaning(int score) const { return levels.at(score - lowest); }

    friend bool operator==(const ScoreItem&, const ScoreItem&) = default;
};

struct ScoreSheet {
    std::string title;
    std::string description;
    std::vector<ScoreItem> items;
    /// Offered to the reader, who may write another.
    std::vector<std::string> diagnoses;

    friend bool operator==(const ScoreSheet&, const ScoreSheet&) = default;
};

nlohmann::json toJson(const ScoreSheet& sheet);
/// Throws an Error that names `source` and says what is wrong with the sheet.
ScoreSheet sheetFromJson(const nlohmann::json& stored, const std::filesystem::path& source);
ScoreSheet loadScoreSheet(const std::filesystem::path& file);

struct ScoreSheets {
    /// The project's own, by file name, then the shipped ones whose title none of them has.
    std::vector<ScoreSheet> sheets;
    /// A sentence for each file that was left out.
    std::vector<std::string> problems;
};

ScoreSheets loadScoreSheets(const Project& project);

/// Checks the sheet and copies it into the project, in place of one with the same title.
ScoreSheet addScoreSheet(const Project& project, const std::filesystem::path& file);

} // namespace stainscope
