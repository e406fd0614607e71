#include "core/cohort/reading/score_sheet.h"

#include "core/cohort/format_version.h"
#include "core/cohort/reading/reading_files.h"
#include "core/io/files.h"
#include "core/io/text.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int sheetFormatVersion = 1;
constexpr std::size_t mostItems = 100;
constexpr std::size_t mostDiagnoses = 1000;

/// Sheets are written by hand, so each mistake gets a sentence of its own.
class SheetParser {
public:
    explicit SheetParser(fs::path source) : source_(std::move(source)) {}

    [[nodiscard]] ScoreSheet parse(const json& stored) const {
        allowOnly(stored, "it",
                  {"format_version", "title", "description", "levels", "items", "diagnoses"});
        ScoreSheet sheet{.title = text(stored, "title"),
                         .description = text(stored, "description"),
                         .diagnoses = texts(stored, "diagnoses")};
        require(!sheet.title.empty(), "it has no \"title\"");
        require(sheet.diagnoses.size() <= mostDiagnoses,
                std::format("it has more than {} diagnoses", mostDiagnoses));
        const json items = stored.value("items", json());
        require(items.is_array() && !items.empty() && items.size() <= mostItems,
                std::format("\"items\" must be a list of 1 to {} items", mostItems));

        std::set<std::string> names;
        for (const json& item : items) {
            sheet.items.push_back(parseItem(item, texts(stored, "levels")));
            const std::string& name = sheet.items.back().name;
            require(names.insert(folded(name)).second,
                    std::format("two items are named \"{}\"", name));
        }
        return sheet;
    }

private:
    void require(bool holds, const std::string& cause) const {
        if (!holds)
            throw Error("The score sheet in {} cannot be used: {}.", source_.string(), cause);
    }

    /// A misspelt key would otherwise be passed over, and change what the scores mean.
    void allowOnly(const json& object, std::string_view subject,
                   std::initializer_list<std::string_view> keys) const {
        require(object.is_object(), std::format("{} is not a JSON object", subject));
        for (const auto& [key, value] : object.items())
            require(std::ranges::contains(keys, key),
                    std::format("{} has the key \"{}\", but may have only {}", subject, key,
                                joined(keys)));
    }

    [[nodiscard]] std::string text(const json& object, const std::string& key) const {
        if (!object.contains(key))
            return {};
        require(object[key].is_string(), std::format("\"{}\" must be text", key));
        return trimmed(object[key].get<std::string>());
    }

    [[nodiscard]] std::vector<std::string> texts(const json& object, const std::string& key) const {
        if (!object.contains(key))
            return {};
        require(object[key].is_array() && std::ranges::all_of(object[key], &json::is_string),
                std::format("\"{}\" must be a list of texts", key));
        return object[key].get<std::vector<std::string>>();
    }

    [[nodiscard]] ScoreItem parseItem(const json& stored,
                                      const std::vector<std::string>& usualLevels) const {
        allowOnly(stored, "an item", {"name", "stain", "lowest", "levels"});
        ScoreItem item{.name = text(stored, "name"),
                       .stain = text(stored, "stain"),
                       .levels = stored.contains("levels") ? texts(stored, "levels") : usualLevels};
        require(!item.name.empty(), "an item has no \"name\"");
        require(item.levels.size() >= 2,
                std::format(R"("{}" needs at least two "levels")", item.name));
        const bool statesLowest = stored.contains("lowest");
        require(!statesLowest || stored["lowest"].is_number_integer(),
                std::format(R"("lowest" of "{}" must be a whole number)", item.name));
        const double lowest = statesLowest ? stored["lowest"].get<double>() : 0;
        require(lowest >= 0 && lowest + static_cast<double>(item.levels.size()) <= 10,
                std::format("the scores of \"{}\" must lie within 0 to 9", item.name));
        item.lowest = static_cast<int>(lowest);
        return item;
    }

    fs::path source_;
};

fs::path sheetsFolder(const Project& project) {
    return project.folder / "sheets";
}

} // namespace

json toJson(const ScoreSheet& sheet) {
    json items = json::array();
    for (const ScoreItem& item : sheet.items)
        items.push_back({{"name", item.name},
                         {"stain", item.stain},
                         {"lowest", item.lowest},
                         {"levels", item.levels}});
    return {{"format_version", sheetFormatVersion},
            {"title", sheet.title},
            {"description", sheet.description},
            {"items", items},
            {"diagnoses", sheet.diagnoses}};
}

ScoreSheet sheetFromJson(const json& stored, const fs::path& source) {
    const auto parse = [&](const json& document) { return SheetParser(source).parse(document); };
    return stored.contains("format_version")
               ? readVersioned(source, stored, parse, sheetFormatVersion)
               : parse(stored);
}

ScoreSheet loadScoreSheet(const fs::path& file) {
    return sheetFromJson(readSmallJson(file), file);
}

ScoreSheets loadScoreSheets(const Project& project) {
    ScoreSheets found;
    const auto isNew = [&](const ScoreSheet& sheet) {
        return !std::ranges::contains(found.sheets, sheet.title, &ScoreSheet::title);
    };
    for (const fs::path& file : jsonFilesIn(sheetsFolder(project))) {
        try {
            ScoreSheet sheet = loadScoreSheet(file);
            if (!isNew(sheet))
                throw Error("The score sheet in {} cannot be used: another is titled \"{}\".",
                            file.string(), sheet.title);
            found.sheets.push_back(std::move(sheet));
        } catch (const Error& error) {
            found.problems.emplace_back(error.what());
        }
    }
    for (const fs::path& file : jsonFilesIn(":/sheets")) {
        if (ScoreSheet sheet = loadScoreSheet(file); isNew(sheet))
            found.sheets.push_back(std::move(sheet));
    }
    return found;
}

ScoreSheet addScoreSheet(const Project& project, const fs::path& file) {
    ScoreSheet sheet = loadScoreSheet(file);
    fs::path place = sheetsFolder(project) / (fileKey(sheet.title) + ".json");
    for (const fs::path& other : jsonFilesIn(sheetsFolder(project))) {
        try {
            if (loadScoreSheet(other).title == sheet.title)
                place = other;
        } catch (const Error&) {
            continue;
        }
    }
    writeJson(place, toJson(sheet));
    return sheet;
}

} // namespace stainscope
